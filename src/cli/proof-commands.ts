import { UserError } from "../base/errors";
import { describeOutcome, describeUsage } from "../protocol/run-wording";
import { openProject, type Command, type Output } from "./command";
import type { Arguments } from "./flags";
import { AGENT_FLAGS } from "./model-flags";
import { tasksFrom } from "./run-commands";
import { execute, requestFrom, RESUME, resumedRequest, RUN_FLAGS } from "./running";
import { RUN_KINDS, type Project, type RunRequest } from "../app";

async function runForResult(args: Arguments, project: Project, request: RunRequest): Promise<Output> {
  const { id, outcome, message, usage, facts } = await execute(args, project, request);
  const text = [`${describeOutcome({ name: RUN_KINDS[request.kind].name, outcome })}: ${describeUsage(usage)}`, message]
    .filter(Boolean)
    .join("\n");
  return { json: { run: id, outcome, message, usage, ...facts }, text, exitCode: outcome === "completed" ? 0 : 1 };
}

export const prove: Command = {
  summary: "Measure a bullet, a proposal or the whole playbook, on the same tasks with and without it.",
  operands: "ID|playbook",
  flags: { test: { value: "FILE", help: "The tasks to measure on." }, ...RESUME, ...AGENT_FLAGS, ...RUN_FLAGS },
  async run(args) {
    const project = await openProject(args);
    if (args.has("resume")) return runForResult(args, project, await resumedRequest(args, project, "prove"));
    if (args.operands.length !== 1) throw new UserError("Name one bullet or proposal, or `playbook`.");
    return runForResult(
      args,
      project,
      requestFrom(args, "prove", {
        ...(await tasksFrom(args, project, "Pass --test FILE.")),
        subject: args.operands[0],
      }),
    );
  },
};

export const mine: Command = {
  summary: "Make tasks from commits that changed both source and tests.",
  flags: {
    testCommand: { value: "CMD", help: "Runs the tests. {files} stands for a commit's test files." },
    setup: { value: "CMD", help: "Installs what the tests need. Without it, node_modules is copied." },
    ...RESUME,
    ...RUN_FLAGS,
  },
  async run(args) {
    const project = await openProject(args);
    if (args.has("resume")) return runForResult(args, project, await resumedRequest(args, project, "mine"));
    const guess = await (await import("../git/history")).guessTestCommand(project.root);
    const command = args.text("testCommand") ?? (args.has("yes") ? guess : "");
    if (!command)
      throw new UserError(
        `Give the command that runs the tests with --test-command${guess && `, or agree to "${guess}" with --yes`}.`,
      );
    return runForResult(args, project, requestFrom(args, "mine", { command, setup: args.text("setup") }));
  },
};
