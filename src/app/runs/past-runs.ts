// The last run, as the ledger remembers it.
import { digest } from "../../base/digest";
import { onceForEach } from "../../base/recent";
import { UserError } from "../../base/errors";
import { readSettings } from "../../engine/settings";
import { ownText, parsePlaybook } from "../../playbook/parse";
import { formatBullet } from "../../playbook/syntax";
import type { Playbook } from "../../playbook/types";
import type { PastRun } from "../../protocol/views";
import type { RunRecord } from "../../store/ledger-state";
import { acceptAllText } from "../proposals/decisions";
import type { RunRequest } from "./plan";
import type { ProjectState } from "../project/state";

const NO_USAGE = { calls: 0, failedCalls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

/** What a model would read, whatever the order in which the bullets were accepted. */
export const contentFingerprint = (playbook: Playbook): string =>
  digest(ownText(playbook).replace(/\s+/g, " ").trim(), playbook.bullets.map(formatBullet).sort().join("\n"));

const acceptAllFingerprint = onceForEach((state: ProjectState): string => {
  try {
    return contentFingerprint(parsePlaybook(acceptAllText(state)));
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

const outcomeOf = ({ started, ended }: RunRecord): PastRun["outcome"] =>
  ended?.outcome ?? (isAnotherLiveProcess(started.pid) ? "elsewhere" : "interrupted");

const isResumable = (run: RunRecord): boolean => !["completed", "declined", "elsewhere"].includes(outcomeOf(run));

export function describeRun(run: RunRecord): Omit<PastRun, "stale"> {
  const { id, kind, models, at } = run.started;
  const { message, scores = {}, usage = NO_USAGE, overBudget = false, isPartial } = run.ended ?? {};
  return {
    id,
    kind,
    at,
    models: [...new Set(Object.values(models))],
    outcome: outcomeOf(run),
    message,
    scores,
    usage,
    overBudget,
    isPartial,
    resumable: isResumable(run),
  };
}

export function lastRun(state: ProjectState): PastRun | undefined {
  const run = [...state.ledger.runs.values()].at(-1);
  const measured = run?.ended?.measured;
  return run && { ...describeRun(run), stale: measured !== undefined && measured !== acceptAllFingerprint(state) };
}

/** The request that continues the last run, or the last of some kinds. */
export function requestToResume({ ledger }: ProjectState, kinds?: RunRequest["kind"][]): RunRequest {
  const run = [...ledger.runs.values()].findLast(({ started }) => kinds?.includes(started.kind) ?? true);
  if (run && outcomeOf(run) === "elsewhere")
    throw new UserError(`The last run is still going, in process ${run.started.pid}.`);
  if (!run || !isResumable(run)) throw new UserError("There is no unfinished run to resume.");
  const { id, kind, source, settings, votesOnly } = run.started;
  return { kind, source, settings: readSettings((name) => settings[name]), votesOnly, resumes: id };
}
