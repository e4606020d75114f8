// What people said in a conversation, and the steps around any one step.
import type { Episode, Message } from "../engine/from-conversations/episode";
import { isByPerson, isWork, type Conversation, type NamedStep } from "./conversation";
import { splitReport } from "./pastes";
import { redacted, remarksOf, toLine, toRemarks, type Setting } from "./remarks";
import type { Instructions } from "./steps";

const CONTEXT_CHARS = 90;
const REPLY_CONTEXT_CHARS = 240;
const STEPS_AFTER = 6;
const REMARKS = { aroundStep: 9, wholeChat: 16 };

export const settingOf = ({ cwd, transcript }: Conversation): Setting => ({
  cwd,
  fromStrangers: transcript.format.isPublic === true,
});

/** A few words on what a message responds to, without which "not that one" would say nothing. */
function contextOf({ steps }: Conversation, index: number, setting: Setting): string {
  const { kind, about } = steps[index]!;
  const brief = (text = "", maxChars = CONTEXT_CHARS): string => toLine(text, setting, maxChars);
  if (kind === "refusal") return `refusing ${brief(about)}`.trim();
  if (kind === "answer") return `asked: ${brief(about)}`;
  if (kind === "rating") return "rating";
  if (kind === "feedback") {
    const reply = about ?? steps.findLast((step, at) => at < index && step.kind === "agent")?.text;
    return `the owner, after the reply: ${brief(reply, REPLY_CONTEXT_CHARS)}`;
  }
  return steps[index - 1]?.kind === "interruption" ? "interrupting" : brief(about);
}

const momentOf = (
  { id: conversation, transcript }: Conversation,
  { id, at }: NamedStep,
): Omit<Episode, "place" | "remarks"> => ({
  id,
  conversation,
  origin: transcript.format.name,
  at,
});

/** One for most steps. A report that the user pasted is a second message, and a tool's. */
export function messagesAt(conversation: Conversation, index: number): Message[] {
  const [step, setting] = [conversation.steps[index]!, settingOf(conversation)];
  return remarksOf(step, setting).map(({ speaker = "tool", text }) => ({
    ...momentOf(conversation, step),
    speaker,
    text,
    context: speaker === "tool" ? "pasted" : contextOf(conversation, index, setting),
  }));
}

export const messageAt = (conversation: Conversation, index: number): Message => messagesAt(conversation, index)[0]!;

/** What a person typed at this step, whole but for secrets. */
export function typedIn(conversation: Conversation, step: NamedStep): { text: string; hasReport: boolean } | undefined {
  if (!isByPerson(step) || step.kind === "rating") return undefined;
  const setting = settingOf(conversation);
  const { typed, report } = setting.fromStrangers ? { typed: step.text!, report: "" } : splitReport(step.text!);
  return { text: redacted(typed, setting, step.kind === "feedback" ? "owner" : "user"), hasReport: report !== "" };
}

/** The record of what the agent had loaded at `index`. A first turn's files are recorded just after its prompt. */
export function instructionsAt({ steps }: Conversation, index: number): Instructions | undefined {
  const firstWork = steps.findIndex(isWork);
  const end = Math.max(index, firstWork === -1 ? steps.length : firstWork);
  return steps.findLast((step, at): step is NamedStep & Instructions => at <= end && step.kind === "instructions");
}

/** The steps around the one at `index`: from the request that led to it, to what came of it. */
export function episodeAt(conversation: Conversation, index: number): Episode {
  const { steps, transcript } = conversation;
  const focus = steps[index]!;
  const setting = settingOf(conversation);
  const lastWork = steps.findLastIndex((step, at) => at <= index && isWork(step));
  const start = steps.findLastIndex(({ kind }, at) => at <= lastWork && kind === "prompt");
  const nextPrompt = steps.findIndex(({ kind }, at) => at > index && kind === "prompt");
  // The user's next words tell how the agent's work was received.
  const end = isByPerson(focus) ? index + STEPS_AFTER : nextPrompt === -1 ? steps.length : nextPrompt;
  // Feedback on a chat may be about any of its turns.
  const remarks =
    focus.kind === "feedback" || (focus.kind === "rating" && setting.fromStrangers)
      ? toRemarks(steps.slice(0, index + 1), REMARKS.wholeChat, setting, focus)
      : toRemarks(steps.slice(Math.max(0, start), end + 1), REMARKS.aroundStep, setting, focus);
  return { ...momentOf(conversation, focus), place: `${transcript.path}:${focus.line}`, remarks };
}
