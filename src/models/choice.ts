// Which model plays which role, and where.
import { UserError } from "../base/errors";
import type { Role } from "../engine/ports";

export const OPENAI_BASE_URL = "https://api.openai.com/v1";

export type ModelNames = Record<Role, string>;

/** The names of the settings and flags; `model` serves any role that has none of its own. */
export const MODEL_SETTINGS = ["model", "generatorModel", "reflectorModel", "curatorModel", "judgeModel"] as const;

/** Undefined unless each role in `needed` has a model. */
export function readModelNames(valueOf: (name: string) => unknown, needed: Role[]): ModelNames | undefined {
  const named = (name: string): string => (typeof valueOf(name) === "string" ? (valueOf(name) as string).trim() : "");
  const forRole = (role: Role): string => named(`${role}Model`) || named("model");
  const names = {
    generator: forRole("generator"),
    reflector: forRole("reflector"),
    curator: forRole("curator"),
    judge: forRole("judge") || forRole("generator"),
  };
  return needed.every((role) => names[role]) ? names : undefined;
}

/** Accepts the full URL of the chat route too, as providers' docs often show it. */
export function normaliseBaseUrl(written: string): string {
  const url = URL.canParse(written.trim()) ? new URL(written.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new UserError("The base URL must start with http:// or https://.");
  if (url.username || url.password) throw new UserError("The base URL must not hold a user name or password.");
  return url.origin + url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "");
}

export const namesFor = (names: ModelNames, roles: Role[]): Record<string, string> =>
  Object.fromEntries(roles.map((role) => [role, names[role]]));
