// What the commands that call a model share: their flags, the request and the summary.
import {
  accept,
  describeRun,
  readReview,
  requestToResume,
  reviewView,
  startRun,
  type Project,
  type RunEnd,
  type RunRequest,
} from "../app";
import { KeyRefused, UserError } from "../base/errors";
import { NUMBER_SETTINGS, readSettings, type Settings } from "../engine/settings";
import { plural } from "../protocol/format";
import { coverage, describeOutcome, describeUsage, percent, scoreRows } from "../protocol/run-wording";
import { explainConsent, YES, type Output } from "./command";
import { flagName, type Arguments, type Flags } from "./flags";
import { placeIgnored } from "./listing";
import { MODEL_FLAGS } from "./model-flags";
import { terminalFrontEnd } from "./terminal";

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
});

/** Continues the last unfinished run of the command that starts `like`. */
export const resumedRequest = async (
  args: Arguments,
  project: Project,
  like: RunRequest["kind"],
): Promise<RunRequest> =>
  requestToResume(await project.readState(), { like, limits: (earlier) => settingsFrom(args, earlier) });

export async function execute(args: Arguments, project: Project, request: RunRequest): Promise<RunEnd> {
  try {
    // Where the editor would cancel, the terminal throws.
    return (await startRun(request, terminalFrontEnd(args, project)))!;
  } catch (error) {
    throw error instanceof KeyRefused ? new UserError(`${error.message}\nPut the key in ACE_API_KEY.`) : error;
  }
}

export const describeScores = ({ scores }: RunEnd): string[] =>
  scoreRows(scores).map(
    ({ label, before, after }) =>
      `${label}: ${before ? `${percent(before)} → ` : ""}${percent(after)} on ${coverage(after)}`,
  );

export const acceptAll = (args: Arguments, project: Project): Promise<string[]> =>
  accept(project, "all", args.has("yes")).catch(explainConsent);

/** For a run that leaves proposals. It honours --accept. */
export async function runToProposals(args: Arguments, project: Project, request: RunRequest): Promise<Output> {
  const end = await execute(args, project, request);
  const { id, outcome, usage, overBudget, message } = end;
  const accepts = args.has("accept") && (outcome === "completed" || outcome === "capped");
  const accepted = accepts ? await acceptAll(args, project) : [];

  const review = await readReview(project);
  const { proposals, upkeep, harness, ignored } = reviewView(review);
  const pending = review.proposals.length;
  const scores = Object.fromEntries(Object.entries(end.scores).map(([name, { value }]) => [name, value]));
  const past = describeRun(review.projectState.ledger.runs.get(id)!);
  const lines = [
    `${describeOutcome(past)}: ${describeUsage(usage)}`,
    ...describeScores(end),
    message,
    ...ignored.filter(({ runs }) => runs.includes(id)).map((rule) => placeIgnored(project.file.name, rule)),
    outcome === "declined" && "Nothing more was spent. Pass --yes to learn anyway.",
    past.resumable && "Continue with --resume.",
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
      ...end.facts,
    },
    text: lines.filter(Boolean).join("\n"),
    exitCode: outcome === "stopped" ? EXIT_INTERRUPTED : 0,
  };
}
