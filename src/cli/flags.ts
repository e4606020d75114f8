import { parseArgs, type ParseArgsConfig } from "node:util";
import { messageOf, UserError } from "../base/errors";

export interface Flag {
  /** What the flag takes, such as FILE. A switch has none. */
  value?: string;
  repeats?: boolean;
  help: string;
}

/** By camel-case name: `tokenBudget` is `--token-budget`. */
export type Flags = Record<string, Flag>;

export interface Arguments {
  text(name: string): string | undefined;
  /** Every value of a flag that repeats. */
  all(name: string): string[];
  has(name: string): boolean;
  operands: string[];
}

export const flagName = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export function parseArguments(args: string[], flags: Flags, allowPositionals: boolean): Arguments {
  const options: ParseArgsConfig["options"] = Object.fromEntries(
    Object.entries(flags).map(([name, { value, repeats = false }]) => [
      flagName(name).slice(2),
      { type: value ? "string" : "boolean", multiple: repeats },
    ]),
  );
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals });
    const valueOf = (name: string): unknown => (values as Record<string, unknown>)[flagName(name).slice(2)];
    return {
      text: (name) => valueOf(name) as string | undefined,
      all: (name) => (valueOf(name) ?? []) as string[],
      has: (name) => valueOf(name) !== undefined,
      operands: positionals,
    };
  } catch (error) {
    throw new UserError(`${messageOf(error).split(". To specify")[0]}. See --help.`.replace("..", "."));
  }
}

export function describeFlags(flags: Flags): string {
  const rows = Object.entries(flags).map(
    ([name, { value, help }]) => [`${flagName(name)} ${value ?? ""}`, help] as const,
  );
  const width = Math.max(...rows.map(([usage]) => usage.length));
  return rows.map(([usage, help]) => `  ${usage.padEnd(width)}  ${help}`).join("\n");
}
