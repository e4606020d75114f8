// Runs as the ledger remembers them, and which of them can be resumed.
import { digest } from "../../base/digest";
import { onceForEach } from "../../base/recent";
import { UserError } from "../../base/errors";
import { readSettings, type Settings } from "../../engine/settings";
import { ownText, parsePlaybook } from "../../playbook/parse";
import { formatBullet } from "../../playbook/syntax";
import type { Playbook } from "../../playbook/types";
import type { LiveRun, PastRun, RunKind } from "../../protocol/views";
import type { LedgerState, RunRecord } from "../../store/ledger-state";
import { acceptAllText } from "../proposals/pending";
import type { Review } from "../proposals/views";
import type { RunRequest } from "./plan";
import type { ProjectState } from "../project/state";
import { RUN_KINDS, shareCommand } from "./run-kinds";
import { NO_USAGE } from "./tally";

/** The runs that this process is carrying out, by id. The ledger alone cannot tell them from interrupted ones. */
export const liveRuns = new Map<string, () => LiveRun>();

/** What a model would read, whatever the order in which the bullets were accepted. */
export const contentFingerprint = (playbook: Playbook): string =>
  digest(ownText(playbook).replace(/\s+/g, " ").trim(), playbook.bullets.map(formatBullet).sort().join("\n"));

const acceptAllFingerprint = onceForEach(({ projectState, proposals }: Review): string => {
  try {
    return contentFingerprint(parsePlaybook(acceptAllText(projectState, proposals)));
  } catch {
    // Accept All would fail, so it would not give the tested text either.
    return "";
  }
});

function isAnotherLiveProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

function outcomeOf({ started, ended }: RunRecord): PastRun["outcome"] {
  if (ended) return ended.wasInterrupted ? "interrupted" : ended.outcome;
  if (liveRuns.has(started.id)) return "running";
  return isAnotherLiveProcess(started.pid) ? "elsewhere" : "interrupted";
}

/** It was interrupted, and `recordInterruptions` has not yet seen to it. */
export const lacksEnd = (run: RunRecord): boolean => !run.ended && outcomeOf(run) === "interrupted";

const isResumable = (run: RunRecord): boolean =>
  RUN_KINDS[run.started.kind].canResume && ["stopped", "capped", "failed", "interrupted"].includes(outcomeOf(run));

export function describeRun(run: RunRecord): Omit<PastRun, "stale"> {
  const { id, kind, models, at } = run.started;
  const { message, scores = {}, usage = NO_USAGE, overBudget = false } = run.ended ?? liveRuns.get(id)?.() ?? {};
  return {
    id,
    kind,
    name: RUN_KINDS[kind].name,
    at,
    models: [...new Set(Object.values(models))],
    outcome: outcomeOf(run),
    message,
    scores,
    usage,
    overBudget,
    isPartial: run.ended?.isPartial,
    resumable: isResumable(run),
  };
}

export function lastRun(review: Review): PastRun | undefined {
  const run = [...review.projectState.ledger.runs.values()].at(-1);
  const measured = run?.ended?.measured;
  return run && { ...describeRun(run), stale: measured !== undefined && measured !== acceptAllFingerprint(review) };
}

/** The last run of each kind, newest first. With `like`, only of the kinds that its command starts. */
function latestRuns({ runs }: LedgerState, like?: RunKind): RunRecord[] {
  const latest = new Map<RunKind, RunRecord>();
  for (const run of [...runs.values()].reverse()) if (!latest.has(run.started.kind)) latest.set(run.started.kind, run);
  return [...latest.values()].filter(({ started }) => !like || shareCommand(like, started.kind));
}

/** The runs that are offered unasked, newest first. A later run of the same kind takes the place of an unfinished one. */
export const unfinishedRuns = ({ ledger }: ProjectState, like?: RunKind): Omit<PastRun, "stale">[] =>
  latestRuns(ledger, like).filter(isResumable).map(describeRun);

export function assertResumable(run?: RunRecord): asserts run is RunRecord {
  if (run && ["running", "elsewhere"].includes(outcomeOf(run)))
    throw new UserError(`That run is still going, in process ${run.started.pid}.`);
  if (!run || !isResumable(run)) throw new UserError("There is no unfinished run to resume.");
}

export interface Resuming {
  /** Unset, it is the newest of `unfinishedRuns`. */
  id?: string;
  like?: RunKind;
  /** The limits as the user has them now, since one of them may be what stopped the run. */
  limits?(earlier: Settings): Pick<Settings, "spendingCap" | "tokenBudget">;
}

/** The request that continues a run, with its own source and settings. */
export function requestToResume({ ledger }: ProjectState, { id, like, limits }: Resuming = {}): RunRequest {
  const latest = latestRuns(ledger, like);
  const run = id === undefined ? (latest.find(isResumable) ?? latest[0]) : ledger.runs.get(id);
  assertResumable(run);
  const { kind, source, votesOnly } = run.started;
  const settings = readSettings((name) => run.started.settings[name]);
  const { spendingCap, tokenBudget } = limits?.(settings) ?? settings;
  return { kind, source, settings: { ...settings, spendingCap, tokenBudget }, votesOnly, resumes: run.started.id };
}
