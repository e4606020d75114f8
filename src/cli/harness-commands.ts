import { findBullet } from "../app";
import { UserError } from "../base/errors";
import { openProject, type Command } from "./command";
import { AGENT_FLAGS } from "./model-flags";
import { tasksFrom } from "./run-commands";
import { ACCEPT, requestFrom, RESUME, resumedRequest, RUN_FLAGS, runToProposals } from "./running";

export const harness: Command = {
  summary: "Evolve the agent's skills, hooks, tools and sub-agents against tasks, and propose the edits that held.",
  flags: {
    tasks: { value: "FILE", help: "The tasks, each with a target or a check." },
    ...ACCEPT,
    ...RESUME,
    ...AGENT_FLAGS,
    ...RUN_FLAGS,
  },
  async run(args) {
    const project = await openProject(args);
    const request = args.has("resume")
      ? await resumedRequest(args, project, "harness")
      : requestFrom(args, "harness", await tasksFrom(args, project, "Pass --tasks FILE."));
    return runToProposals(args, project, request);
  },
};

export const promote: Command = {
  summary: "Propose a hook or a skill in place of a bullet that the agent ignores.",
  operands: "ID",
  flags: RUN_FLAGS,
  async run(args) {
    if (args.operands.length !== 1) throw new UserError("Name one bullet.");
    const project = await openProject(args);
    const { line } = findBullet(await project.readState(), args.operands[0]!);
    return runToProposals(args, project, requestFrom(args, "promote", { line: String(line) }));
  },
};
