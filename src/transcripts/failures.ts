// Failed calls, and what those of different conversations have in common.
import { digest } from "../base/digest";
import type { Message } from "../engine/from-conversations/episode";
import type { Conversation, NamedStep } from "./conversation";
import { messageAt, settingOf } from "./messages";
import { touchesSecrets } from "./privacy";
import { toLine } from "./remarks";

const COMMAND_CHARS = 100;
const STEPS_TO_RECOVER = 12;
/** The agent's own tools complain in every project, and a rule about this one would not help. */
const FROM_THE_AGENT = /^<tool_use_error>|^apply_patch verification|\[Request interrupted|^The agent proposed a plan/;
const COMPLAINT = /error|fatal|fail|denied|invalid|unknown|missing|cannot|unable|not |no such|no match|refused/i;

function complaintIn(output: string): string {
  const lines = (output.length > 4000 ? `${output.slice(0, 2000)}\n${output.slice(-2000)}` : output)
    .split("\n")
    .filter((line) => line.trim() && !/^Exit code \d+$/.test(line));
  return lines.find((line) => COMPLAINT.test(line)) ?? lines.at(-1) ?? "";
}

/** Equal for failures whose complaints differ only in names, paths and numbers. Undefined where there is none to learn from. */
export function signatureOf(step: NamedStep): string | undefined {
  if (step.kind !== "error" || FROM_THE_AGENT.test(step.text) || touchesSecrets(step.about ?? "")) return undefined;
  const shape = complaintIn(step.text)
    .slice(0, 200)
    .replace(/'[^']*'|"[^"]*"|`[^`]*`|\S*[/\\\d]\S*/g, "")
    .replace(/[^\p{L}]+/gu, " ")
    .trim();
  return shape ? digest(shape.toLowerCase()) : undefined;
}

/** A call starts with its tool, and a command then names its program. */
const openingOf = ({ about = "" }: NamedStep, words: number): string => about.split(" ", words).join(" ");

/** A tool's complaint. Its context is the call that caused it, and the next one of that kind that worked. */
export function failureAt(conversation: Conversation, index: number): Message {
  const { steps } = conversation;
  const step = steps[index]!;
  const setting = settingOf(conversation);
  const worked = steps.slice(index + 1, index + STEPS_TO_RECOVER).filter(({ kind }) => kind === "success");
  const [recovery] = [2, 1].flatMap((words) =>
    worked.filter((next) => openingOf(next, words) === openingOf(step, words)),
  );
  const brief = ({ about = "" }: NamedStep): string => toLine(about, setting, COMMAND_CHARS);
  return {
    ...messageAt(conversation, index),
    context: `ran ${brief(step)}${recovery ? `; next worked: ${brief(recovery)}` : ""}`,
  };
}
