// What is known of a rule, in words: quotes, proofs and predictions.
import type { PredictionView, ProofView, ProposalView, IgnoredRule, QuoteView } from "./views";
import { grouped, plural, someOf } from "./format";
import { coverage } from "./run-wording";

export const SPEAKER_NAMES: Record<QuoteView["speaker"], string> = {
  user: "You said",
  owner: "Your feedback",
  stranger: "A customer said",
  agent: "The agent said",
  tool: "A tool printed",
};

export const describeSupport = ({ asked, support }: ProposalView): string =>
  asked > 0 ? `You asked for this in ${plural(asked, "conversation")}` : `Seen in ${plural(support, "conversation")}`;

/** What the user should know before accepting it. */
export function cautionAbout({ retires, contradicts, hasGap }: ProposalView): string | undefined {
  if (hasGap) return "Something was redacted from it. Edit it to accept it.";
  if (contradicts) return `Goes against your rule “${contradicts}”, which ACE leaves for you to change.`;
  return retires && `Replaces ${retires.id}, “${retires.content}”`;
}

export const describeIgnored = ({ quotes }: IgnoredRule): string =>
  `ignored in ${plural(quotes.length, "conversation")}`;

export function doubtAbout({ quotes, unconfirmed }: IgnoredRule): string | undefined {
  const which = unconfirmed < quotes.length ? `In ${grouped(unconfirmed)} of them, the` : "The";
  return unconfirmed > 0 ? `${which} agent may not have had this text yet.` : undefined;
}

const points = (share: number): string => `${share < 0 ? "−" : "+"}${Number(Math.abs(share * 100).toFixed(1))}`;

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
