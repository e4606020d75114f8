// settings.json and .mcp.json hold the user's own settings too. An edit can only add entries under one key of each.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import { holdsSecret } from "../../secrets/redact";
import { MCP_PATH, SETTINGS_PATH } from "./components";
import { withEntry, withoutEntry } from "./json-entries";

type Json = Record<string, unknown>;

const OUR_KEYS: Partial<Record<string, string>> = { [SETTINGS_PATH]: "hooks", [MCP_PATH]: "mcpServers" };

export const isShared = (path: string): boolean => Object.hasOwn(OUR_KEYS, path);

const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const asObject = (value: unknown): Json => (isObject(value) ? value : {});

function parse(path: string, text = ""): Json {
  try {
    return asObject(JSON.parse(text.trim() || "{}"));
  } catch {
    throw new UserError(`${path} is not valid JSON.`);
  }
}

const write = (settings: Json): string => `${JSON.stringify(settings, null, 2)}\n`;

/** An entry can only go where the file has nothing yet, or has the kind of value that the agent reads. */
function assertHasRoom(path: string, text: string | undefined, names: string[]): void {
  const key = OUR_KEYS[path]!;
  const { [key]: ours = {} } = parse(path, text);
  const isList = (name: string): boolean => !Object.hasOwn(asObject(ours), name) || Array.isArray(asObject(ours)[name]);
  if (!/^\s*(?:\{|$)/.test(text ?? "") || !isObject(ours) || (path !== MCP_PATH && !names.every(isList)))
    throw new UserError(`"${key}" in ${path} is not in the form that the agent reads, so nothing can be added to it.`);
}

/** All that a model sees of the file. */
export const ourPartOf = (path: string, text?: string): string =>
  write({ [OUR_KEYS[path]!]: parse(path, text)[OUR_KEYS[path]!] ?? {} });

/** The entries of `proposed` that `current` lacks. Throws if it would change anything else. */
export function additionsIn(path: string, current: string | undefined, proposed: string): string {
  const key = OUR_KEYS[path]!;
  const [has, wants] = [parse(path, current), parse(path, proposed)];
  const foreign = Object.keys(wants).find((name) => name !== key && !isDeepStrictEqual(wants[name], has[name]));
  if (foreign) throw new UserError(`Only "${key}" may change in ${path}, not "${foreign}".`);
  const entries = Object.entries(asObject(wants[key])).flatMap(([name, value]): [string, unknown][] => {
    const existing = asObject(has[key])[name];
    if (path === MCP_PATH) return existing === undefined ? [[name, value]] : [];
    // The model saw the user's own hooks with their secrets redacted, and may have copied them so.
    const fresh = [value]
      .flat()
      .filter(
        (hook) => !holdsSecret(JSON.stringify(hook)) && ![existing].flat().some((old) => isDeepStrictEqual(old, hook)),
      );
    return fresh.length > 0 ? [[name, fresh]] : [];
  });
  assertHasRoom(
    path,
    current,
    entries.map(([name]) => name),
  );
  return write({ [key]: Object.fromEntries(entries) });
}

/** Each server or hook of `additions`, with its place in the file. */
function entriesOf(path: string, additions: string): { at: string[]; key?: string; value: unknown }[] {
  const ours = OUR_KEYS[path]!;
  return Object.entries(asObject(parse(path, additions)[ours])).flatMap(([name, value]) =>
    path === MCP_PATH
      ? [{ at: [ours], key: name, value }]
      : [value].flat().map((hook) => ({ at: [ours, name], value: hook })),
  );
}

/** Gives `current` itself if it has them all. */
export const withAdditions = (path: string, current: string | undefined, additions: string): string | undefined =>
  entriesOf(path, additionsIn(path, current, additions)).reduce(
    (text, { at, key, value }) => withEntry(text, at, key, value),
    current,
  );

/** Gives the text as it was before `withAdditions`, which is undefined if that made the file. */
export function withoutAdditions(path: string, current: string | undefined, additions: string): string | undefined {
  // A text that is not valid JSON is refused, not guessed at.
  parse(path, current);
  return entriesOf(path, additions).reduceRight(
    (text, { at, key, value }) =>
      text && withoutEntry(text, at, (found, name) => name === key && isDeepStrictEqual(found, value)),
    current,
  );
}
