// From the words on the command line to a command and its arguments.
import { Command as Parser, CommanderError } from "commander";
import { version } from "../../package.json";
import { UserError } from "../base/errors";
import type { Command } from "./command";
import { addFlags, type Arguments, type Flags } from "./flags";

const COMMON_FLAGS: Flags = {
  file: {
    value: "FILE",
    help: "The instruction file. Default: the one with a playbook, or CLAUDE.md, system.md, AGENTS.md.",
  },
  json: { help: "Print one JSON object." },
};

export interface Invocation {
  command: Command;
  args: Arguments;
}

/** Commander's "error: unknown option '--x'" as a sentence like our others. Its suggestion keeps its own line. */
const asSentence = ({ message }: CommanderError): string =>
  message
    .replace(/^error: unknown command '(.*)'/, '"$1" is not a command')
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/\.?$/m, ". See --help.");

/** Gives nothing if it has printed the help or the version. */
export function parseCommandLine(words: string[], commands: Map<string, Command>): Invocation | undefined {
  let invocation: Invocation | undefined;
  const program = new Parser("ace-playbook")
    .usage("COMMAND [flags]")
    .version(version, "--version", "Show the version.")
    .helpOption("-h, --help", "Show this help.")
    .helpCommand("help [COMMAND]", "Show a command's flags.")
    .configureHelp({ subcommandTerm: (parser) => parser.name() })
    .enablePositionalOptions()
    // Errors are thrown, so that `--json` reports them like any other.
    .configureOutput({ writeErr: () => undefined })
    .exitOverride();
  for (const [name, command] of commands) {
    const parser = program
      .command(name)
      .description(command.summary)
      .usage(`[flags] ${command.operands ?? ""}`.trim())
      .allowExcessArguments(command.operands !== undefined);
    const read = addFlags(parser, { ...command.flags, ...COMMON_FLAGS });
    parser.action(() => void (invocation = { command, args: read() }));
  }
  try {
    program.parse(words.length > 0 ? words : ["--help"], { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    throw new UserError(error.code === "commander.help" ? "Name one of the commands. See --help." : asSentence(error));
  }
  return invocation;
}
