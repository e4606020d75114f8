// A run's phase, scores and outcome, in words.
import type { RunKind, LiveRun, PastRun, ScoreView, UsageView } from "./views";
import { compact, grouped, plural } from "./format";

export const percent = ({ value }: ScoreView): string =>
  value === null ? "no score" : `${Number((value * 100).toFixed(1))}%`;

export const coverage = ({ scored, errored }: ScoreView): string =>
  errored > 0 ? `${grouped(scored)} of ${plural(scored + errored, "task")}` : plural(scored, "task");

export function describeUsage({ calls, failedCalls, inputTokens, outputTokens }: UsageView): string {
  const failures = failedCalls > 0 ? ` · ${grouped(failedCalls)} failed` : "";
  return `${plural(calls, "call")} · ${compact(inputTokens + outputTokens)} tokens${failures}`;
}

export const describeSource = (source: {
  agent: string;
  folder: string;
  conversations: number;
  isLeftOut: boolean;
}): string =>
  `${source.agent}, ${plural(source.conversations, "conversation")}: ${source.folder}${source.isLeftOut ? " (left out)" : ""}`;

const ONE_PHASE: Partial<Record<RunKind, string>> = {
  evaluate: "Scoring the file",
  tidy: "Comparing bullets",
  prove: "Measuring both ways",
  mine: "Trying commits",
};
const RUN_NAMES: Partial<Record<RunKind, string>> = {
  evaluate: "Evaluation",
  tidy: "Tidy",
  prove: "Proof",
  mine: "Task search",
  harness: "Harness run",
  teach: "Teaching",
  promote: "Promotion",
};

export function describePhase({ kind, phase, step, steps }: LiveRun): string {
  const fixed = ONE_PHASE[kind];
  if (fixed) return fixed;
  if (phase === "learning" && kind === "harness") return `Iteration ${Math.min(step + 1, steps)} of ${steps}`;
  if (phase === "learning") return `Learning: step ${Math.min(step + 1, steps)} of ${steps}`;
  if (phase === "reading")
    return step > 0 ? `Read ${grouped(step)} of ${plural(steps, "message")}` : "Reading conversations";
  return {
    curating: "Writing proposals",
    baseline: "Scoring the file as it is",
    validating: "Choosing the best version",
    testing: "Testing the result",
  }[phase];
}

export function describeOutcome({ kind, outcome, isPartial }: Pick<PastRun, "kind" | "outcome" | "isPartial">): string {
  const name = RUN_NAMES[kind] ?? "Run";
  return {
    completed: `${name} ${isPartial ? "incomplete" : "finished"}`,
    declined: "Dev is already perfect",
    stopped: `${name} stopped`,
    capped: "Paused at the spending cap",
    failed: `${name} failed`,
    interrupted: `${name} interrupted`,
    elsewhere: "Running in another process",
  }[outcome];
}

export interface ScoreRow {
  label: string;
  before?: ScoreView;
  after: ScoreView;
}

export function scoreRows(scores: LiveRun["scores"]): ScoreRow[] {
  const row = (label: string, before?: ScoreView, after?: ScoreView): ScoreRow[] =>
    after ? [{ label, before, after }] : before ? [{ label, after: before }] : [];
  return [
    ...row("Train", scores.train),
    ...row("Online", scores.online),
    ...row("Dev", scores.devBefore, scores.devBest),
    ...row("Test", scores.testBefore, scores.testAfter),
  ];
}
