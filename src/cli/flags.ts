import { InvalidArgumentError, Option, type Command as Parser } from "commander";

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

/** Gives the parser these flags, and gives back how to read them once it has run. */
export function addFlags(parser: Parser, flags: Flags): () => Arguments {
  const spellings = Object.keys(flags).map(flagName);
  const options = new Map<string, Option>();
  for (const [name, { value, repeats, help }] of Object.entries(flags)) {
    const option = new Option(value ? `${flagName(name)} <${value}>` : flagName(name), help);
    // `--no-labels` is a switch of its own, not the opposite of another.
    option.negate = false;
    if (value)
      option.argParser((given, earlier: string | string[] = []) => {
        // Otherwise `--reason --json` would store "--json" as the reason.
        if (spellings.includes(given)) throw new InvalidArgumentError("That is a flag, so the value is missing.");
        return repeats ? [earlier, given].flat() : given;
      });
    options.set(name, option);
    parser.addOption(option);
  }
  const valueOf = (name: string): unknown =>
    options.has(name) ? parser.getOptionValue(options.get(name)!.attributeName()) : undefined;
  return () => ({
    text: (name) => valueOf(name) as string | undefined,
    all: (name) => (valueOf(name) ?? []) as string[],
    has: (name) => valueOf(name) !== undefined,
    operands: parser.args,
  });
}
