// settings.json and .mcp.json hold the user's own settings too. An edit can only add entries under one key of each.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors";
import { holdsSecret } from "../../secrets/redact";
import { MCP_PATH, SETTINGS_PATH } from "./components";

type Json = Record<string, unknown>;

const OUR_KEYS: Partial<Record<string, string>> = { [SETTINGS_PATH]: "hooks", [MCP_PATH]: "mcpServers" };

export const isShared = (path: string): boolean => Object.hasOwn(OUR_KEYS, path);

const asObject = (value: unknown): Json =>
  value && typeof value === "object" && !Array.isArray(value) ? (value as Json) : {};

function parse(path: string, text = ""): Json {
  try {
    return asObject(JSON.parse(text.trim() || "{}"));
  } catch {
    throw new UserError(`${path} is not valid JSON.`);
  }
}

function write(settings: Json, like = "\n"): string {
  const text = JSON.stringify(settings, null, /^[ \t]+/m.exec(like)?.[0] ?? 2) + (like.endsWith("\n") ? "\n" : "");
  return like.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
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
  return write({ [key]: Object.fromEntries(entries) });
}

/** Gives `current` itself if it has them all. */
export function withAdditions(path: string, current: string | undefined, additions: string): string | undefined {
  const key = OUR_KEYS[path]!;
  const fresh = Object.entries(asObject(parse(path, additionsIn(path, current, additions))[key]));
  if (fresh.length === 0) return current;
  const settings = parse(path, current);
  const ours = asObject(settings[key]);
  const merged = fresh.map(
    ([name, value]) => [name, path === MCP_PATH ? value : [ours[name] ?? [], value].flat()] as const,
  );
  return write({ ...settings, [key]: { ...ours, ...Object.fromEntries(merged) } }, current);
}

/** Gives undefined if nothing else is left. */
export function withoutAdditions(path: string, current: string | undefined, additions: string): string | undefined {
  const key = OUR_KEYS[path]!;
  const [settings, added] = [parse(path, current), asObject(parse(path, additions)[key])];
  const left = Object.entries(asObject(settings[key])).flatMap(([name, value]): [string, unknown][] => {
    const kept = [value].flat().filter((entry) => ![added[name]].flat().some((ours) => isDeepStrictEqual(ours, entry)));
    return kept.length > 0 ? [[name, path === MCP_PATH ? value : kept]] : [];
  });
  const rest = { ...settings, [key]: left.length > 0 ? Object.fromEntries(left) : undefined };
  return Object.values(rest).some((value) => value !== undefined) ? write(rest, current) : undefined;
}
