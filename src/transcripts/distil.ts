// Cuts a turn down to what a lesson could rest on. No model is involved.
import type { Episode, Remark, Speaker } from "../engine/episode";
import { clip } from "../engine/roles/blocks";
import { redactPrivate, touchesSecrets } from "./privacy";
import type { Step } from "./steps";
import type { Transcript, Turn } from "./turns";

const MAX_REMARKS = { previous: 12, turn: 24 };
/** Wider than any remark, so that a secret is redacted whole before a cut can halve it. */
const REDACTION_WINDOW = 20_000;

interface Style {
  label: string;
  speaker?: Speaker;
  maxChars: number;
}

const USER: Style = { label: "USER", speaker: "user", maxChars: 3000 };
const STYLES: Partial<Record<Step["kind"] | "user" | "stranger" | "command", Style>> = {
  user: USER,
  aside: USER,
  stranger: { label: "CUSTOMER", speaker: "stranger", maxChars: 2000 },
  command: { label: "COMMAND", maxChars: 200 },
  refusal: { ...USER, label: "USER REFUSED THAT" },
  interruption: { label: "USER INTERRUPTED", maxChars: 0 },
  feedback: { label: "OWNER FEEDBACK", speaker: "owner", maxChars: 3000 },
  rating: { label: "RATING", maxChars: 60 },
  agent: { label: "AGENT", speaker: "agent", maxChars: 500 },
  action: { label: "AGENT RAN", speaker: "agent", maxChars: 200 },
  // The output of a tool that succeeded is left out altogether: that is where files and web pages are.
  error: { label: "TOOL ERROR", speaker: "tool", maxChars: 300 },
};

/** People first; then each failure or refusal with what led to it and came of it; then the turn's end and start. */
function importance(steps: Step[], index: number): number {
  const isTrouble = (at: number): boolean => steps[at]?.kind === "error" || steps[at]?.kind === "refusal";
  if (!["agent", "action", "error"].includes(steps[index]!.kind)) return 4;
  if (index === steps.length - 1) return 3;
  if ([-2, -1, 0, 1].some((offset) => isTrouble(index + offset))) return 2;
  return 1 / (1 + Math.min(steps.length - index, 2 * index));
}

export function toRemarks(all: Step[], limit: number, fromStrangers: boolean): Remark[] {
  const steps = all.filter(({ kind, text }) => kind !== "success" && (kind !== "agent" || text.trim()));
  const ranked = steps.map((_, index) => index).sort((a, b) => importance(steps, b) - importance(steps, a));
  const kept = ranked.slice(0, limit).sort((a, b) => a - b);
  return kept.flatMap((index, place) => {
    const step = steps[index]!;
    const { label, speaker, maxChars } = STYLES[step.kind === "prompt" ? step.speaker : step.kind]!;
    const isWithheld =
      step.kind === "error" &&
      touchesSecrets(steps.findLast(({ kind }, at) => at < index && kind === "action")?.text ?? "");
    // On one line, so that output cannot pose as a line of the user's.
    const text = isWithheld
      ? ""
      : redactPrivate(clip(step.text ?? "", REDACTION_WINDOW), fromStrangers)
          .replace(/\s+/g, " ")
          .trim();
    const gap = index - (kept[place - 1] ?? -1) - 1;
    const remark = { label, speaker, text: clip(text, fromStrangers && step.kind === "agent" ? 2000 : maxChars) };
    return gap > 0 ? [{ label: `(${gap} more left out)`, text: "" }, remark] : [remark];
  });
}

/** `turn` and the one before it must have been read with their steps. */
export function toEpisode(turn: Turn, at: string, { path, format }: Transcript): Episode {
  const { id, conversation, previous, line } = turn;
  const fromStrangers = format.isPublic === true;
  return {
    id,
    conversation,
    at,
    origin: format.name,
    place: `${path}:${line}`,
    before: previous ? toRemarks(previous.steps, MAX_REMARKS.previous, fromStrangers) : [],
    turn: toRemarks(turn.steps, MAX_REMARKS.turn, fromStrangers),
    instructions: [previous ?? turn, turn].map(({ instructions }) => instructions ?? ""),
  };
}
