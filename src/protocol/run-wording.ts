// A run's scores and outcome, in words.
import type { LiveRun, PastRun, ScoreView, UsageView } from "./views";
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

export function describeOutcome({ name, outcome, isPartial }: Pick<PastRun, "name" | "outcome" | "isPartial">): string {
  return {
    completed: `${name} ${isPartial ? "incomplete" : "finished"}`,
    declined: "Dev is already perfect",
    stopped: `${name} stopped`,
    capped: "Paused at the spending cap",
    failed: `${name} failed`,
    interrupted: `${name} interrupted`,
    running: `${name} in progress`,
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
