import { planWithinBudget, type Project, type RunRequest } from "../app";
import { UserError } from "../base/errors";
import { describeSource, describeUsage } from "../protocol/run-wording";
import { filesOf, findTaskSources, type TaskSource } from "../tasks/sources";
import { openProject, type Command, type Output } from "./command";
import { SELECTION_FLAGS, selectionFrom } from "./conversation-commands";
import type { Arguments } from "./flags";
import { AGENT_FLAGS, agentFrom } from "./model-flags";
import {
  ACCEPT,
  describeScores,
  execute,
  requestFrom,
  RESUME,
  resumedRequest,
  RUN_FLAGS,
  runToProposals,
} from "./running";
import { terminalQuestions } from "./terminal";
import { tidyRequest } from "./upkeep-commands";

function namedTasks(args: Arguments): TaskSource | undefined {
  const source = {
    tasks: args.text("tasks"),
    train: args.text("train"),
    dev: args.text("dev"),
    test: args.text("test"),
  };
  if (source.tasks && filesOf(source).length > 1)
    throw new UserError("--tasks is split for you, so it cannot go with --train, --dev or --test.");
  return filesOf(source).length > 0 ? source : undefined;
}

/** Those named by flags, or else the workspace's only set. */
export async function tasksFrom(args: Arguments, project: Project, advice: string): Promise<TaskSource> {
  const named = namedTasks(args);
  const [found, ...others] = named ? [named] : await findTaskSources(project.root);
  if (found && others.length === 0) return found;
  throw new UserError(`${found ? "There are several sets of tasks" : "There are no tasks in .ace/tasks"}. ${advice}`);
}

async function evolveRequest(args: Arguments, project: Project): Promise<RunRequest> {
  if (args.has("resume") && args.has("leaveOut"))
    throw new UserError("--resume goes on with the last run's conversations, so it cannot go with --leave-out.");
  if (args.has("resume")) return resumedRequest(args, project, "evolve");
  const from = args.text("from");
  if (from !== undefined && namedTasks(args)) throw new UserError("--from cannot go with task files.");
  if (from !== undefined)
    return requestFrom(args, "study", { ...selectionFrom(args), again: args.has("again") ? "yes" : undefined });
  if (args.has("again") || args.has("leaveOut")) throw new UserError("--again and --leave-out go with --from.");
  return requestFrom(
    args,
    "evolve",
    await tasksFrom(args, project, "Pass --tasks FILE, or --train, --dev and --test, or --from transcripts."),
  );
}

async function preview(args: Arguments, project: Project, request: RunRequest): Promise<Output> {
  const plan = (await planWithinBudget(project, { ...request, agent: agentFrom(args) }, terminalQuestions(args)))!;
  const { summary, notes, calls, sources, facts } = plan;
  const preview = plan.preview?.() ?? "";
  return {
    json: { summary, notes, preview, calls, sources, ...facts },
    text: [summary, ...(sources ?? []).map(describeSource), ...notes, "", preview].join("\n").trim(),
  };
}

export const evolve: Command = {
  summary: "Learn from tasks or conversations, and leave proposals. The file changes only with --accept.",
  flags: {
    ...SELECTION_FLAGS,
    again: { help: "With --from: also read what earlier runs have read, say with a better model." },
    preview: { help: "With --from: print the text that would be sent, and send nothing." },
    tasks: { value: "FILE", help: "One task file, split into train, dev and test by the seed." },
    train: { value: "FILE", help: "Tasks to learn from." },
    dev: { value: "FILE", help: "Tasks that choose the best version." },
    test: { value: "FILE", help: "Tasks that are scored before and after." },
    mode: { value: "MODE", help: "offline (the default) or online." },
    noLabels: { help: "Keep expected answers from the Reflector." },
    votesOnly: { help: "Collect votes, and propose nothing." },
    ...RESUME,
    tidy: { help: "Tidy the playbook afterwards." },
    ...ACCEPT,
    ...AGENT_FLAGS,
    ...RUN_FLAGS,
  },
  async run(args) {
    const kind = args.has("from") ? "study" : "evolve";
    const purpose = { kind, source: selectionFrom(args), agent: agentFrom(args) } as const;
    const project = await openProject(args, args.has("resume") ? undefined : purpose);
    const request = await evolveRequest(args, project);
    if (args.has("preview")) return preview(args, project, request);
    const learned = await runToProposals(args, project, request);
    if (!args.has("tidy") || learned.exitCode) return learned;
    const tidied = await runToProposals(args, project, tidyRequest(args));
    return {
      json: { ...learned.json, tidy: tidied.json },
      text: `${learned.text}\n${tidied.text}`,
      exitCode: tidied.exitCode,
    };
  },
};

export const teach: Command = {
  summary: "Turn a note into a proposal.",
  operands: "NOTE",
  flags: { ...ACCEPT, ...RESUME, ...RUN_FLAGS },
  async run(args) {
    const project = await openProject(args, { kind: "teach", source: {} });
    const request = args.has("resume")
      ? await resumedRequest(args, project, "teach")
      : requestFrom(args, "teach", { note: args.operands.join(" ") });
    return runToProposals(args, project, request);
  },
};

export const evaluate: Command = {
  summary: "Score the file as it stands.",
  flags: { test: { value: "FILE", help: "The tasks to score." }, ...RESUME, ...AGENT_FLAGS, ...RUN_FLAGS },
  async run(args) {
    const project = await openProject(args);
    const request = args.has("resume")
      ? await resumedRequest(args, project, "evaluate")
      : requestFrom(args, "evaluate", await tasksFrom(args, project, "Pass --test FILE."));
    const end = await execute(args, project, request);
    const score = end.scores.testBefore;
    if (!score)
      throw new UserError(
        `The evaluation ${end.outcome === "capped" ? "reached the spending cap" : "was stopped"}, so there is no score.`,
      );
    return {
      json: { score: score.value, scored: score.scored, errored: score.errored, usage: end.usage },
      text: [...describeScores(end), describeUsage(end.usage), end.message].filter(Boolean).join("\n"),
      exitCode: score.value === null ? 1 : 0,
    };
  },
};
