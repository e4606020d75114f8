import { version } from "../../package.json";
import { messageOf, UserError } from "../base/errors";
import { printable, tell, type Command } from "./command";
import { conversations } from "./conversation-commands";
import { describeFlags, parseArguments, type Flags } from "./flags";
import {
  acceptProposals,
  list,
  rejectProposals,
  restoreRejection,
  retireBullet,
  saveWaitingCounts,
} from "./review-commands";
import { harness, promote, undo } from "./harness-commands";
import { mine, prove } from "./proof-commands";
import { evaluate, evolve, teach } from "./run-commands";
import { check, exportBullets, importBullets, merge, showHistory, tidy } from "./upkeep-commands";

const COMMANDS = new Map<string, Command>([
  ["evolve", evolve],
  ["conversations", conversations],
  ["eval", evaluate],
  ["teach", teach],
  ["prove", prove],
  ["mine", mine],
  ["harness", harness],
  ["promote", promote],
  ["list", list],
  ["accept", acceptProposals],
  ["reject", rejectProposals],
  ["retire", retireBullet],
  ["restore", restoreRejection],
  ["undo", undo],
  ["save-counts", saveWaitingCounts],
  ["tidy", tidy],
  ["check", check],
  ["history", showHistory],
  ["import", importBullets],
  ["export", exportBullets],
  ["merge", merge],
]);

const COMMON_FLAGS: Flags = {
  file: {
    value: "FILE",
    help: "The instruction file. Default: the one with a playbook, or CLAUDE.md, system.md, AGENTS.md.",
  },
  json: { help: "Print one JSON object." },
  help: { help: "Show this help." },
};

function usage(): string {
  const commands = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(14)} ${summary}`);
  return `Usage: ace-playbook COMMAND [flags]\n\n${commands.join("\n")}\n\nSee a command's flags with: ace-playbook COMMAND --help`;
}

const print = (text: string): void => void process.stdout.write(`${text}\n`);

async function main([name, ...rest]: string[]): Promise<number> {
  if (name === "--version" || name === undefined || ["--help", "-h", "help"].includes(name)) {
    print(name === "--version" ? version : usage());
    return 0;
  }
  const command = COMMANDS.get(name);
  if (!command) throw new UserError(`"${name}" is not a command.\n\n${usage()}`);
  const flags = { ...command.flags, ...COMMON_FLAGS };
  const args = parseArguments(rest, flags, command.operands !== undefined);
  if (args.has("help")) {
    print(
      `Usage: ace-playbook ${name} [flags] ${command.operands ?? ""}\n\n${command.summary}\n\n${describeFlags(flags)}`,
    );
    return 0;
  }
  const { json, text, isData, exitCode = 0 } = await command.run(args);
  if (isData && !args.has("json") && !process.stdout.isTTY) process.stdout.write(text);
  else print(args.has("json") ? JSON.stringify(json) : printable(text));
  return exitCode;
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

main(process.argv.slice(2)).then(
  (exitCode) => (process.exitCode = exitCode),
  (error: unknown) => {
    tell(`ace-playbook: ${messageOf(error)}`);
    if (process.argv.includes("--json")) print(JSON.stringify({ error: messageOf(error) }));
    process.exitCode = 1;
  },
);
