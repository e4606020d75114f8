// What the commands that call a model share: settings, consent, progress and the summary.
import { acceptAny } from "../app/proposals/accepting";
import { codeListing, harnessViews } from "../app/proposals/harness-views";
import { lastRun, requestToResume } from "../app/runs/past-runs";
import type { Plan, RunRequest } from "../app/runs/plan";
import type { Project } from "../app/project/project";
import type { RunEnd } from "../app/runs/run";
import { reviewView } from "../app/proposals/views";
import { KeyRefused, UserError } from "../base/errors";
import type { Edit } from "../engine/harness/edits";
import { NUMBER_SETTINGS, readSettings, type Settings } from "../engine/settings";
import { duration, plural } from "../protocol/format";
import {
  coverage,
  describeOutcome,
  describePhase,
  describeSource,
  describeUsage,
  percent,
  scoreRows,
} from "../protocol/run-wording";
import type { LiveRun } from "../protocol/views";
import { explainConsent, tell, YES, type Output } from "./command";
import { flagName, type Arguments, type Flags } from "./flags";
import { placeIgnored } from "./listing";
import { agentFrom, connectFrom, MODEL_FLAGS } from "./model-flags";

const PROGRESS_EVERY_MS = 2000;
const EXIT_INTERRUPTED = 130;

export const RUN_FLAGS: Flags = {
  ...YES,
  ...MODEL_FLAGS,
  ...Object.fromEntries(
    Object.entries(NUMBER_SETTINGS).map(([name, rule]) => [
      name,
      { value: "N", help: "default" in rule ? `${rule.description} Default: ${rule.default}.` : rule.description },
    ]),
  ),
};

export const RESUME: Flags = {
  resume: { help: "Continue the last run of this kind, without paying again for its finished calls." },
};
export const ACCEPT: Flags = { accept: { help: "Accept All at the end." } };

export const settingsFrom = (args: Arguments, earlier: Partial<Settings> = {}): Settings =>
  readSettings(
    (name) =>
      name === "labels" && args.has("noLabels") ? false : (args.text(name) ?? earlier[name as keyof Settings]),
    flagName,
  );

export const requestFrom = (args: Arguments, kind: RunRequest["kind"], source: RunRequest["source"]): RunRequest => ({
  kind,
  source,
  settings: settingsFrom(args),
  votesOnly: args.has("votesOnly"),
  agent: agentFrom(args),
});

export async function resumedRequest(
  args: Arguments,
  project: Project,
  kinds: RunRequest["kind"][],
): Promise<RunRequest> {
  const earlier = requestToResume(await project.readState(), kinds);
  const { spendingCap, tokenBudget } = settingsFrom(args, earlier.settings);
  return { ...earlier, agent: agentFrom(args), settings: { ...earlier.settings, spendingCap, tokenBudget } };
}

export async function planFrom(args: Arguments, project: Project, request: RunRequest): Promise<Plan> {
  const { planRun } = await import("../app/runs/planner");
  const plan = await planRun(project, request);
  if (!plan.overBudget) return plan;
  if (plan.kind === "teach") throw new UserError(`${plan.overBudget} Run tidy, or raise --token-budget.`);
  if (!args.has("yes")) throw new UserError(`${plan.overBudget} Run tidy, raise --token-budget, or pass --votes-only.`);
  tell(`${plan.overBudget} This run only collects votes.`);
  return planRun(project, { ...request, votesOnly: true });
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

async function approveCode(args: Arguments, edits: Edit[]): Promise<boolean> {
  tell(`The model wrote this code, to be run as you in copies of the workspace:\n\n${codeListing(edits)}\n`);
  if (args.has("yes") || !process.stdin.isTTY) return args.has("yes");
  const terminal = (await import("node:readline/promises")).createInterface(process.stdin, process.stderr);
  return /^y/i.test(
    await terminal
      .question("Run it? [y/N] ")
      .catch(() => "")
      .finally(() => terminal.close()),
  );
}

export async function execute(args: Arguments, project: Project, plan: Plan): Promise<RunEnd> {
  const [{ executeRun }, connection] = await Promise.all([import("../app/runs/run"), connectFrom(args, plan.roles)]);
  const sources = plan.sources?.map((source) => `  ${describeSource(source)}`) ?? [];
  tell(
    [plan.calls > 0 ? [`${plan.summary} About ${plural(plan.calls, "call")}.`, ...sources] : [], plan.notes]
      .flat()
      .join("\n"),
  );
  // A note or a rule was named on the command line in order to be sent.
  if (plan.kind === "study" && plan.preview && !args.has("yes")) {
    throw new UserError(
      `This would send all that people typed in these conversations, and parts of what the agent did, to ${connection.destination}. See the text with --preview, leave some out with --leave-out, and agree with --yes.`,
    );
  }
  if (plan.commands?.length && plan.kind !== "mine") {
    const commands = `These commands from the workspace will run, in copies of the workspace:\n${plan.commands.map((command) => `  ${command}`).join("\n")}`;
    if (!args.has("yes")) throw new UserError(`${commands}\nAgree with --yes.`);
    tell(commands);
  }
  const stop = new AbortController();
  const onSignal = (): void => stop.abort();
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  try {
    const confirmPerfectDev = (): Promise<boolean> => Promise.resolve(args.has("yes"));
    return await executeRun(project, plan, {
      ...connection,
      signal: stop.signal,
      onProgress: reportProgress(),
      confirmPerfectDev,
      approveCode: (edits) => approveCode(args, edits),
    });
  } catch (error) {
    throw error instanceof KeyRefused ? new UserError(`${error.message}\nPut the key in ACE_API_KEY.`) : error;
  } finally {
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
  }
}

export const describeScores = ({ scores }: RunEnd): string[] =>
  scoreRows(scores).map(
    ({ label, before, after }) =>
      `${label}: ${before ? `${percent(before)} → ` : ""}${percent(after)} on ${coverage(after)}`,
  );

export const acceptAll = (args: Arguments, project: Project): Promise<string[]> =>
  acceptAny(project, "all", args.has("yes")).catch(explainConsent);

/** For a run that leaves proposals. It honours --accept. */
export async function runToProposals(args: Arguments, project: Project, plan: Plan): Promise<Output> {
  const end = await execute(args, project, plan);
  const { id, outcome, usage, overBudget, message } = end;
  const accepts = args.has("accept") && (outcome === "completed" || outcome === "capped");
  const accepted = accepts ? await acceptAll(args, project) : [];

  const projectState = await project.readState();
  const { proposals, upkeep, ignored } = reviewView(project, projectState);
  const harness = await harnessViews(project, projectState.ledger);
  const pending = proposals.length + upkeep.length + harness.length;
  const scores = Object.fromEntries(Object.entries(end.scores).map(([name, { value }]) => [name, value]));
  const past = lastRun(projectState)!;
  const lines = [
    `${describeOutcome(past)}: ${describeUsage(usage)}`,
    ...describeScores(end),
    message,
    ...ignored.filter(({ runs }) => runs.includes(id)).map((rule) => placeIgnored(project.file.name, rule)),
    outcome === "declined" && "Nothing more was spent. Pass --yes to learn anyway.",
    past.resumable && plan.kind !== "teach" && plan.kind !== "promote" && "Continue with --resume.",
    overBudget && "The playbook is full, so lessons were turned away. Run tidy, or raise --token-budget.",
    accepted.length > 0 && `Accepted ${plural(accepted.length, "proposal")} into ${project.file.name}.`,
    pending > 0 && `${plural(pending, "proposal")} pending: see \`ace-playbook list\`.`,
    pending > 0 && project.file.isPlanned && accepted.length === 0 && `Accepting one creates ${project.file.name}.`,
  ];
  return {
    json: {
      run: id,
      outcome,
      message,
      scores,
      coverage: end.scores,
      usage,
      overBudget,
      accepted,
      proposals,
      upkeep,
      harness,
      ...plan.facts,
      ...end.facts,
    },
    text: lines.filter(Boolean).join("\n"),
    exitCode: outcome === "stopped" ? EXIT_INTERRUPTED : 0,
  };
}
