// Learning from past conversations: read wide, join, read deep. Meanwhile the bullets get their votes.
import { inBackground } from "../../base/background";
import { MalformedReply, type CallFailed } from "../../base/errors";
import { createWatchdog } from "../calls/watchdog";
import { curateThemes } from "./curate-themes";
import { joinThemes } from "./join";
import type { Learning } from "./learning";
import { countSaid, survey } from "./survey";
import { judgeTurns } from "./votes";

const SUBJECTS = [
  { key: "survey", label: "Themes", group: "reading", text: "Everything that was said, and the recurring failures" },
  { key: "join", label: "Joining", group: "reading", text: "The themes of separate readings" },
  { key: "votes", label: "Votes", group: "reading", text: "The turns that bullets bear on" },
];

/** Ends the run if nothing got through. A poor reply is only reported, since the model did answer. */
function assertAnswered(work: string, outcomes: (CallFailed | undefined)[]): void {
  const watchdog = createWatchdog(work);
  watchdog.note(outcomes.map((failure) => (failure instanceof MalformedReply ? undefined : failure)));
  watchdog.finish();
}

/** Gives the number of messages that stay unread for want of a usable reply. */
export async function learnFromConversations(learning: Learning, votesOnly: boolean): Promise<number> {
  const { run, history } = learning;
  run.emit({ type: "planned", steps: countSaid(history.messages), work: votesOnly ? 1 : 2 });
  run.emit({ type: "subjects", subjects: SUBJECTS });
  run.emit({ type: "phase", phase: "reading" });
  const judging = inBackground(judgeTurns(learning));
  const { outcomes, unread } = await survey(learning);
  assertAnswered("Reflector call", [...outcomes, ...(await judging)]);
  if (votesOnly) return unread;

  run.emit({ type: "phase", phase: "curating" });
  assertAnswered("Reflector call", await joinThemes(learning));
  assertAnswered("Curator call", await curateThemes(learning));
  return unread;
}
