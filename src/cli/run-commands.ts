import { accept } from "../app/decisions";
import { lastRun, requestToResume } from "../app/past-runs";
import type { Plan, RunRequest } from "../app/plan";
import type { Project } from "../app/project";
import type { RunEnd } from "../app/run";
import { reviewView } from "../app/views";
import { KeyRefused, UserError } from "../engine/errors";
import type { Role } from "../engine/ports";
import { NUMBER_SETTINGS, readSettings, type Settings } from "../engine/settings";
import {
  coverage,
  describeOutcome,
  describePhase,
  describeUsage,
  duration,
  percent,
  plural,
  scoreRows,
} from "../protocol/format";
import type { LiveRun } from "../protocol/views";
import type { TaskSource } from "../tasks/sources";
import { explainConsent, openProject, tell, YES, type Command } from "./command";
import { flagName, type Arguments, type Flags } from "./flags";
import { connect, MODEL_FLAGS } from "./model-flags";

const PROGRESS_EVERY_MS = 2000;
const EXIT_INTERRUPTED = 130;

const SETTING_FLAGS: Flags = Object.fromEntries(
  Object.entries(NUMBER_SETTINGS).map(([name, rule]) => [
    name,
    { value: "N", help: "default" in rule ? `${rule.description} Default: ${rule.default}.` : rule.description },
  ]),
);

const settingsFrom = (args: Arguments, earlier: Partial<Settings> = {}): Settings =>
  readSettings(
    (name) =>
      name === "labels" && args.has("noLabels") ? false : (args.text(name) ?? earlier[name as keyof Settings]),
    flagName,
  );

async function sourceFrom(args: Arguments, project: Project, kind: RunRequest["kind"]): Promise<TaskSource> {
  const source = {
    tasks: args.text("tasks"),
    train: args.text("train"),
    dev: args.text("dev"),
    test: args.text("test"),
  };
  const { filesOf, findTaskSources } = await import("../tasks/sources");
  if (source.tasks && filesOf(source).length > 1)
    throw new UserError("--tasks is split for you, so it cannot go with --train, --dev or --test.");
  if (filesOf(source).length > 0) return source;
  const [found, ...others] = await findTaskSources(project.root);
  if (found && others.length === 0) return found;
  const flags = kind === "evolve" ? "--tasks FILE, or --train, --dev and --test" : "--test FILE";
  throw new UserError(
    `${found ? "There are several sets of tasks" : "There are no tasks in .ace/tasks"}. Name them with ${flags}.`,
  );
}

async function plan(args: Arguments, project: Project, kind: RunRequest["kind"]): Promise<Plan> {
  const { planRun } = await import("../app/plan");
  const votesOnly = args.has("votesOnly");
  if (!args.has("resume"))
    return planRun(project, {
      kind,
      source: await sourceFrom(args, project, kind),
      settings: settingsFrom(args),
      votesOnly,
    });
  const earlier = requestToResume(await project.snapshot(), kind);
  const { spendingCap, tokenBudget } = settingsFrom(args, earlier.settings);
  return planRun(project, { ...earlier, settings: { ...earlier.settings, spendingCap, tokenBudget } });
}

function reportProgress(): (view: () => LiveRun) => void {
  let lastTold = Date.now();
  return (view) => {
    if (Date.now() - lastTold < PROGRESS_EVERY_MS) return;
    lastTold = Date.now();
    const run = view();
    const left = run.secondsLeft === undefined ? "" : ` · ${duration(run.secondsLeft)} left`;
    tell(`${describePhase(run)} · ${describeUsage(run.usage)}${left}`);
  };
}

async function execute(args: Arguments, project: Project, plan: Plan, roles: Role[]): Promise<RunEnd> {
  const [{ executeRun }, models] = await Promise.all([import("../app/run"), connect(args, roles)]);
  tell([`${plan.summary} About ${plural(plan.calls, "call")}.`, ...plan.notes].join("\n"));
  const stop = new AbortController();
  const onSignal = (): void => stop.abort();
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  try {
    const confirmPerfectDev = (): Promise<boolean> => Promise.resolve(args.has("yes"));
    return await executeRun(project, plan, {
      ...models,
      signal: stop.signal,
      onProgress: reportProgress(),
      confirmPerfectDev,
    });
  } catch (error) {
    throw error instanceof KeyRefused ? new UserError(`${error.message}\nPut the key in ACE_API_KEY.`) : error;
  } finally {
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
  }
}

const describeScores = ({ scores }: RunEnd): string[] =>
  scoreRows(scores).map(
    ({ label, before, after }) =>
      `${label}: ${before ? `${percent(before)} → ` : ""}${percent(after)} on ${coverage(after)}`,
  );

export const evolve: Command = {
  summary: "Learn from tasks, and leave proposals. The file changes only with --accept.",
  flags: {
    tasks: { value: "FILE", help: "One task file, split into train, dev and test by the seed." },
    train: { value: "FILE", help: "Tasks to learn from." },
    dev: { value: "FILE", help: "Tasks that choose the best version." },
    test: { value: "FILE", help: "Tasks that are scored before and after." },
    mode: { value: "MODE", help: "offline (the default) or online." },
    noLabels: { help: "Keep expected answers from the Reflector." },
    votesOnly: { help: "Collect votes, and propose nothing." },
    accept: { help: "Accept All at the end." },
    resume: { help: "Continue the last run, without paying again for its finished calls." },
    ...YES,
    ...MODEL_FLAGS,
    ...SETTING_FLAGS,
  },
  async run(args) {
    const project = await openProject(args);
    const planned = await plan(args, project, "evolve");
    if (planned.overBudget && !planned.votesOnly) {
      if (!args.has("yes"))
        throw new UserError(`${planned.overBudget} Prune it, raise --token-budget, or pass --votes-only.`);
      tell(`${planned.overBudget} This run only collects votes.`);
      planned.votesOnly = true;
    }
    const end = await execute(
      args,
      project,
      planned,
      planned.votesOnly ? ["generator", "reflector"] : ["generator", "reflector", "curator"],
    );
    const { id, outcome, usage, overBudget, message } = end;
    const accepted =
      args.has("accept") && (outcome === "completed" || outcome === "capped")
        ? await accept(project, "all", args.has("yes")).catch(explainConsent)
        : [];

    const snapshot = await project.snapshot();
    const { proposals } = reviewView(project, snapshot);
    const scores = Object.fromEntries(Object.entries(end.scores).map(([name, { value }]) => [name, value]));
    const past = lastRun(snapshot)!;
    const lines = [
      `${describeOutcome(past)}: ${describeUsage(usage)}`,
      ...describeScores(end),
      message,
      outcome === "declined" && "Nothing more was spent. Pass --yes to learn anyway.",
      past.resumable && "Continue with --resume.",
      overBudget && "The playbook is full, so lessons were turned away. Prune it, or raise --token-budget.",
      accepted.length > 0 && `Accepted ${plural(accepted.length, "proposal")} into ${project.file.name}.`,
      proposals.length > 0 && `${plural(proposals.length, "proposal")} pending: see \`ace-playbook list\`.`,
    ];
    return {
      json: { run: id, outcome, scores, coverage: end.scores, usage, overBudget, accepted, proposals },
      text: lines.filter(Boolean).join("\n"),
      exitCode: outcome === "stopped" ? EXIT_INTERRUPTED : 0,
    };
  },
};

export const evaluate: Command = {
  summary: "Score the file as it stands.",
  flags: { test: { value: "FILE", help: "The tasks to score." }, ...YES, ...MODEL_FLAGS, ...SETTING_FLAGS },
  async run(args) {
    const project = await openProject(args);
    const end = await execute(args, project, await plan(args, project, "evaluate"), ["generator"]);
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
