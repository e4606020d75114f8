// Reading a role's JSON out of whatever the model wrapped it in, and describing that JSON to the model.
import { jsonrepair } from "jsonrepair";
import * as z from "zod/mini";
import { MalformedReply } from "../../base/errors";
import { parseJson } from "../../base/json";
import { onceForEach } from "../../base/recent";

type Schema = z.core.JSONSchema.JSONSchema;

/** The words that a model is offered for a field, where the reader takes any text. */
const offered = z.registry<{ enum: readonly string[] }>();

/** Only the keywords that every provider's strict mode knows. */
function strict({ type, enum: words, items, properties }: Schema): Schema {
  if (items) return { type, items: strict(items as Schema) };
  if (!properties) return words ? { type, enum: words } : { type };
  const fields = Object.entries(properties).map(([name, field]) => [name, strict(field as Schema)] as const);
  return {
    type,
    properties: Object.fromEntries(fields),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

/** What a model is asked for is what reading its reply gives, field by field and in that order. */
export const schemaOf = onceForEach((reply: z.ZodMiniType): Record<string, unknown> =>
  strict(z.toJSONSchema(reply, { io: "output", metadata: offered as z.core.$ZodRegistry<Record<string, unknown>> })),
);

/** Takes anything or nothing, and mends it into what `shape` takes. */
const mended = <T>(mend: (value: unknown) => unknown, shape: z.ZodMiniType<T>): z.ZodMiniType<T> =>
  z.pipe(z.pipe(z.optional(z.unknown()), z.transform(mend)), shape);

const asText = (value: unknown): string =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

/** A field that models fill with all sorts, or leave out. */
export const looseText = mended(asText, z.string());

/** A model that can be held to a schema gives one of `words`. What another gives is for the caller to judge. */
export const offering = (words: readonly string[], text: z.ZodMiniType<string>): z.ZodMiniType<string> =>
  z.pipe(text, z.string().register(offered, { enum: words }));

/** A list whose bad items are dropped. */
export const looseList = <T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> =>
  mended((list) => [list].flat().filter((value) => item.safeParse(value).success), z.array(item));

export const looseInteger = mended(Number, z.int());

/** Numbers that a prompt gave, also where the reply writes them as "#12" or "T3". */
export const looseNumbers = looseList(
  mended(
    (value) =>
      typeof value === "string" && /^\D{0,8}\d+$/.test(value) ? Number(value.replace(/^[^\d-]*/, "")) : value,
    z.int(),
  ),
);

/** The first of such numbers, or 0. */
export const looseNumber = mended((value) => looseNumbers.parse(value)[0] ?? 0, z.int());

/** One of a few words, in any case. */
export const looseName = z.string().check(z.trim(), z.toLowerCase());

export const bulletId = z.string().check(z.overwrite((id) => id.replace(/[[\]\s]/g, "")));

/** The last whole object that has `field` and fits the shape. A reply that stops mid-object has none. */
export function readReply<T>(reply: string, field: string, shape: z.ZodMiniType<T>): T {
  for (const value of objectsFromLast(reply)) {
    const parsed = Object.hasOwn(value, field) ? shape.safeParse(value) : undefined;
    if (parsed?.success) return parsed.data;
  }
  throw new MalformedReply(`The reply held no JSON object with a usable "${field}".`);
}

const MAX_OPENINGS = 200;

function* objectsFromLast(reply: string): Generator<object> {
  const answer = /^\s*\{/.test(reply) ? reply : reply.replace(/^[\s\S]*?<\/think>|^\s*<think>[\s\S]*/, "");
  const sources: string[] = [];
  const opening = /\{\s*["'\w]/g;
  for (let tried = 0, match; tried < MAX_OPENINGS && (match = opening.exec(answer)); tried++) {
    const end = endOfObject(answer, match.index);
    if (end === undefined) continue;
    sources.push(answer.slice(match.index, end));
    opening.lastIndex = end;
  }
  for (const source of sources.reverse()) {
    // Repairing valid JSON can break it.
    const value = parseJson(source) ?? repaired(source);
    if (value && typeof value === "object") yield value;
  }
}

function repaired(source: string): unknown {
  try {
    return JSON.parse(jsonrepair(source));
  } catch {
    return undefined;
  }
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (char === "\\") index++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === "{") depth++;
    else if (!inString && char === "}" && --depth === 0) return index + 1;
  }
  return undefined;
}
