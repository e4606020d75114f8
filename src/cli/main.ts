import { printable, tell, type Command } from "./command";
import { conversations } from "./conversation-commands";
import { describeFailure } from "./failure";
import {
  acceptProposals,
  list,
  rejectProposals,
  restoreRejection,
  retireBullet,
  saveWaitingCounts,
  undoAcceptance,
} from "./review-commands";
import { harness, promote } from "./harness-commands";
import { parseCommandLine } from "./parse";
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
  ["undo", undoAcceptance],
  ["save-counts", saveWaitingCounts],
  ["tidy", tidy],
  ["check", check],
  ["history", showHistory],
  ["import", importBullets],
  ["export", exportBullets],
  ["merge", merge],
]);

const print = (text: string): void => void process.stdout.write(`${text}\n`);

async function main(words: string[]): Promise<number> {
  const invocation = parseCommandLine(words, COMMANDS);
  if (!invocation) return 0;
  const { command, args } = invocation;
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
    const { message, help } = describeFailure(error, process.env);
    tell(`ace-playbook: ${message}${help}`);
    if (process.argv.includes("--json")) print(JSON.stringify({ error: message }));
    process.exitCode = 1;
  },
);
