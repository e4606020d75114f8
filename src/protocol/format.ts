// Wording that the sidebar, the editor and the command line share.
import type {
  PredictionView,
  ProofView,
  RunKind,
  IgnoredRule,
  LiveRun,
  QuoteView,
  PastRun,
  ScoreView,
  UsageView,
} from "./views";

/** `toLocaleString` takes tens of milliseconds on its first use. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");

export const plural = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export function compact(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${Number((count / 1e3).toFixed(1))}k` : `${Number((count / 1e6).toFixed(2))}M`;
}

export const percent = ({ value }: ScoreView): string =>
  value === null ? "no score" : `${Number((value * 100).toFixed(1))}%`;

export const coverage = ({ scored, errored }: ScoreView): string =>
  errored > 0 ? `${grouped(scored)} of ${plural(scored + errored, "task")}` : plural(scored, "task");

export const duration = (seconds: number): string =>
  seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

export function describeUsage({ calls, failedCalls, inputTokens, outputTokens }: UsageView): string {
  const failures = failedCalls > 0 ? ` · ${grouped(failedCalls)} failed` : "";
  return `${plural(calls, "call")} · ${compact(inputTokens + outputTokens)} tokens${failures}`;
}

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
};

export function describePhase({ kind, phase, step, steps }: LiveRun): string {
  const fixed = ONE_PHASE[kind];
  if (fixed) return fixed;
  if (phase === "learning" && kind === "harness") return `Iteration ${Math.min(step + 1, steps)} of ${steps}`;
  if (phase === "learning") return `Learning: step ${Math.min(step + 1, steps)} of ${steps}`;
  if (phase === "reading") return `Reading turn ${Math.min(step + 1, steps)} of ${steps}`;
  return {
    curating: "Writing proposals",
    baseline: "Scoring the file as it is",
    validating: "Choosing the best version",
    testing: "Testing the result",
  }[phase];
}

export function describeOutcome({ kind, outcome }: Pick<PastRun, "kind" | "outcome">): string {
  const name = RUN_NAMES[kind] ?? "Run";
  return {
    completed: `${name} finished`,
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

export const SPEAKER_NAMES: Record<QuoteView["speaker"], string> = {
  user: "You said",
  owner: "Your feedback",
  stranger: "A customer said",
  agent: "The agent said",
  tool: "A tool printed",
};

export const describeIgnored = ({ quotes }: IgnoredRule): string =>
  `ignored in ${plural(quotes.length, "conversation")}`;

export function doubtAbout({ quotes, unconfirmed }: IgnoredRule): string | undefined {
  const which = unconfirmed < quotes.length ? `In ${grouped(unconfirmed)} of them, the` : "The";
  return unconfirmed > 0 ? `${which} agent may not have had this text yet.` : undefined;
}

const points = (share: number): string => `${share < 0 ? "−" : "+"}${Number(Math.abs(share * 100).toFixed(1))}`;

export const someOf = (names: string[]): string =>
  names.slice(0, 4).join(", ") + (names.length > 4 ? ` and ${names.length - 4} more` : "");

export const proofLabel = ({ verdict, effect, stale }: ProofView): string =>
  `${verdict}${verdict === "inconclusive" ? "" : ` ${points(effect)} points`}${stale ? " (stale)" : ""}`;

export function describeProof({
  verdict,
  effect,
  interval,
  tasks,
  errored,
  fixed,
  broken,
  extraTokens,
  stale,
}: ProofView): string {
  return [
    `${verdict}, ${points(effect)} points (95% interval ${interval.map(points).join(" to ")}) on ${coverage({ value: effect, scored: tasks, errored })}.`,
    fixed.length > 0 && `Better on ${someOf(fixed)}.`,
    broken.length > 0 && `Worse on ${someOf(broken)}.`,
    `${extraTokens < 0 ? "−" : "+"}${plural(Math.abs(extraTokens), "token")} an attempt.`,
    stale && "The text has changed since.",
  ]
    .filter(Boolean)
    .join(" ");
}

export const fallsShort = ({ fixed, regressions }: PredictionView): boolean =>
  fixed.length === 0 || regressions.length > 0;

export function predictionLabel({ fixed, unfixed, regressions }: PredictionView): string {
  const predicted = fixed.length + unfixed.length;
  return [
    predicted > 0 && `fixed ${fixed.length} of ${predicted}`,
    regressions.length > 0 && `broke ${regressions.length}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describePrediction({ fixed, unfixed, regressions }: PredictionView): string {
  const parts = { "As predicted, it fixed": fixed, "It did not fix": unfixed, "It broke": regressions };
  return Object.entries(parts)
    .flatMap(([what, tasks]) => (tasks.length > 0 ? `${what} ${someOf(tasks)}.` : []))
    .join(" ");
}

export const verdictName = (verdict: string): string => verdict.toLowerCase().replace("_", " ");
