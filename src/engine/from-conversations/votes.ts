// Counting what the playbook's bullets did in the turns that they bear on.
import { labelOf } from "./episode";
import type { CallFailed } from "../../base/errors";
import { clip } from "../roles/blocks";
import { judgingJob, type Judgement } from "../roles/turn-reflector";
import type { Learning } from "./learning";
import { askInParts } from "./parts";
import { cite } from "./themes";

/** One conversation is one voice, however many of its turns say the same. */
async function count({ learningStore }: Learning, judgements: Judgement[]): Promise<void> {
  await learningStore.vote(
    judgements.flatMap(({ turn: { episode }, rule, tag, why }) =>
      tag === "ignored"
        ? []
        : [{ bullet: rule.key, source: episode.conversation, label: labelOf(episode), tag, why: clip(why, 300) }],
    ),
  );
  const ignored = judgements.filter(({ tag }) => tag === "ignored");
  await learningStore.keepExcerpts(ignored.map(({ turn }) => turn.episode));
  const violations = ignored.map(({ turn, rule }) => {
    const { source, label, quote } = cite(turn.message, rule.content);
    return { rule: rule.key, source, label, quote, loaded: true };
  });
  await learningStore.noteReading([], violations);
}

export async function judgeTurns(learning: Learning): Promise<(CallFailed | undefined)[]> {
  const { run, history, store, room } = learning;
  await store.save({ read: history.turnsPassedOver });
  return askInParts(run, room, judgingJob, history.turns, async (judgements, turns) => {
    await count(learning, judgements);
    await store.save({ read: turns.map(({ mark }) => mark) });
  });
}
