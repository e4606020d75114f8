// Steps as lines that may be sent and stored: short, on one line, and with no secret. No model is involved.
import type { Remark, Speaker } from "../engine/from-conversations/episode";
import { clip } from "../engine/roles/blocks";
import { isByPerson } from "./conversation";
import { shortenOutput, splitReport } from "./pastes";
import { redactPrivate, touchesSecrets } from "./privacy";
import type { TranscriptStep } from "./steps";

/** Far wider than any remark, so that a secret is redacted whole before a cut can halve it. */
const REDACTION_WINDOW = { user: 200_000, others: 20_000 };
const MAX_COMMAND_CHARS = 60;
const MAX_PRODUCT_REPLY_CHARS = 1000;

interface Style {
  label: string;
  speaker?: Speaker;
  maxChars: number;
}

const USER: Style = { label: "USER", speaker: "user", maxChars: 4000 };
const PASTED: Style = { label: "USER PASTED", speaker: "tool", maxChars: 400 };
const STYLES: Partial<Record<TranscriptStep["kind"] | "user" | "stranger" | "machine", Style>> = {
  user: USER,
  aside: USER,
  answer: { ...USER, label: "USER ANSWERED" },
  refusal: { ...USER, label: "USER REFUSED THAT" },
  stranger: { label: "CUSTOMER", speaker: "stranger", maxChars: 1000 },
  machine: { label: "(a prompt that the user did not write)", maxChars: 0 },
  interruption: { label: "USER INTERRUPTED", maxChars: 0 },
  feedback: { label: "OWNER FEEDBACK", speaker: "owner", maxChars: 4000 },
  rating: { label: "RATING", speaker: "stranger", maxChars: 60 },
  agent: { label: "AGENT", speaker: "agent", maxChars: 500 },
  action: { label: "AGENT RAN", speaker: "agent", maxChars: 200 },
  // The output of a tool that succeeded is left out altogether: that is where files and web pages are.
  error: { label: "TOOL ERROR", speaker: "tool", maxChars: 300 },
};

export interface Setting {
  /** Paths below it are given from there. */
  cwd?: string;
  fromStrangers: boolean;
}

const styleOf = (step: TranscriptStep): Style | undefined => STYLES[step.kind === "prompt" ? step.speaker : step.kind];

/** The owner's feedback may well name an address or a figure that a rule needs. */
export const redacted = (text: string, { fromStrangers }: Setting, speaker?: Speaker): string =>
  redactPrivate(
    clip(text, speaker === "user" ? REDACTION_WINDOW.user : REDACTION_WINDOW.others),
    fromStrangers && speaker !== "owner",
  );

/** On one line, so that output cannot pose as a line of the user's. */
export function toLine(text: string, setting: Setting, maxChars: number, speaker?: Speaker): string {
  const safe = redacted(setting.cwd ? text.replaceAll(`${setting.cwd}/`, "") : text, setting, speaker);
  return clip((speaker === "user" ? shortenOutput(safe) : safe).replace(/\s+/g, " ").trim(), maxChars);
}

/** One remark for most steps, and two for a message that holds a pasted report. */
export function remarksOf(step: TranscriptStep, setting: Setting): Remark[] {
  const style = styleOf(step);
  if (!style) return [];
  const isWithheld = style.maxChars === 0 || (step.kind === "error" && touchesSecrets(step.about ?? ""));
  const text = isWithheld ? "" : (step.text ?? "");
  const command =
    step.kind === "prompt" && step.about ? `, WITH ${toLine(step.about, setting, MAX_COMMAND_CHARS)}` : "";
  const remark = ({ label, speaker, maxChars }: Style, text: string): Remark => {
    const limit = setting.fromStrangers && step.kind === "agent" ? MAX_PRODUCT_REPLY_CHARS : maxChars;
    return { label: label + command, speaker, text: toLine(text, setting, limit, speaker) };
  };
  const { typed, report } = style.speaker === "user" ? splitReport(text) : { typed: text, report: "" };
  return [...(typed || !report ? [remark(style, typed)] : []), ...(report ? [remark(PASTED, report)] : [])];
}

/** The focus and its neighbours first; then people; then each failure with what led to it; then the end and the start. */
function importance(steps: TranscriptStep[], index: number, focus: number): number {
  const step = steps[index]!;
  if (focus !== -1 && index >= focus - 3 && index <= focus + 1) return index === focus ? 6 : 5;
  if (isByPerson(step) || step.kind === "refusal" || step.kind === "interruption") return 4;
  if (index === steps.length - 1) return 3;
  const isTrouble = (at: number): boolean => steps[at]?.kind === "error" || steps[at]?.kind === "refusal";
  if ([-2, -1, 0, 1].some((offset) => isTrouble(index + offset))) return 2;
  return 1 / (1 + Math.min(steps.length - index, 2 * index));
}

/** The `limit` steps that say most, in order. Results must have been matched to their calls. */
export function toRemarks(all: TranscriptStep[], limit: number, setting: Setting, focus?: TranscriptStep): Remark[] {
  const steps = all.filter((step) => styleOf(step) && (step.kind !== "agent" || step.text.trim()));
  const focusIndex = focus ? steps.indexOf(focus) : -1;
  const kept = steps
    .map((_, index) => ({ index, weight: importance(steps, index, focusIndex) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, limit)
    .map(({ index }) => index)
    .sort((a, b) => a - b);
  return kept.flatMap((index, place) => {
    const gap = index - (kept[place - 1] ?? -1) - 1;
    const remarks = remarksOf(steps[index]!, setting);
    return gap > 0 ? [{ label: `(${gap} more left out)`, text: "" }, ...remarks] : remarks;
  });
}
