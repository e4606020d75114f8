// Reading a role's JSON out of whatever the model wrapped it in, and describing that JSON to the model.
import { jsonrepair } from "jsonrepair";
import * as z from "zod/mini";
import { MalformedReply } from "../../base/errors";
import { parseJson } from "../../base/json";

type Schema = Record<string, unknown>;

export const STRING: Schema = { type: "string" };
export const arrayOf = (items: Schema): Schema => ({ type: "array", items });
export const objectOf = (properties: Record<string, Schema>): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

const asText = (value: unknown): string =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

/** A field that models fill with all sorts, or leave out. */
export const looseText = z.pipe(z.optional(z.unknown()), z.transform(asText));

/** A list whose bad items are dropped. */
export function looseList<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  const keepValid = (list: unknown): T[] =>
    [list].flat().flatMap((value) => {
      const parsed = item.safeParse(value);
      return parsed.success ? [parsed.data] : [];
    });
  return z.pipe(z.optional(z.unknown()), z.transform(keepValid));
}

/** Numbers that a prompt gave, also where the reply writes them as "#12" or "T3". */
export const looseNumbers = looseList(
  z.pipe(
    z.union([z.int(), z.string().check(z.regex(/^\D{0,8}\d+$/))]),
    z.transform((value) => Number(String(value).replace(/^[^\d-]*/, ""))),
  ),
);

/** One of a few words, in any case. */
export const looseName = z.string().check(z.trim(), z.toLowerCase());

export const bulletId = z.pipe(
  z.string(),
  z.transform((id) => id.replace(/[[\]\s]/g, "")),
);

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
