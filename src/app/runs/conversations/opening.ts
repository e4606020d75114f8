// Going back from the index to the transcripts themselves.
import { byTime, type Moment } from "../../../engine/from-conversations/episode";
import type { OpenedEpisode } from "../../../engine/from-conversations/ports";
import { createPacer } from "../../../base/pacing";
import { groupBy } from "../../../base/groups";
import { ignoreMissing } from "../../../base/text-file";
import { readTranscript, type Conversation } from "../../../transcripts/conversation";
import { episodeAt, instructionsAt } from "../../../transcripts/messages";
import type { Copy, Found } from "./find";
import type { HadRule } from "./loaded";

/** Newest first, with one transcript in memory at a time. One that has been deleted meanwhile is passed over. */
export async function* readCopies(copies: Copy[]): AsyncGenerator<[Conversation, Copy]> {
  const pace = createPacer();
  const newestFirst = copies.toSorted((a, b) => byTime({ at: b.endedAt }, { at: a.endedAt }));
  for (const inFile of groupBy(newestFirst, ({ transcript }) => transcript.path).values()) {
    const wanted = new Map(inFile.map((copy) => [copy.id, copy]));
    const reading = await readTranscript(inFile[0].transcript, inFile[0].modifiedAt).catch(ignoreMissing);
    for (const conversation of reading?.conversations.reverse() ?? []) {
      await pace();
      if (wanted.has(conversation.id)) yield [conversation, wanted.get(conversation.id)!];
    }
  }
}

export async function openMoments(
  { conversations }: Found,
  hadRule: HadRule,
  moments: Moment[],
): Promise<OpenedEpisode[]> {
  const wanted = new Set(moments.map(({ id }) => id));
  const copies = [...new Set(moments.map(({ conversation }) => conversation))].flatMap(
    (id) => conversations.get(id) ?? [],
  );
  const episodes: OpenedEpisode[] = [];
  const pace = createPacer();
  for await (const [conversation, copy] of readCopies(copies)) {
    for (const [index, { id }] of conversation.steps.entries()) {
      if (!wanted.delete(id)) continue;
      const recorded = instructionsAt(conversation, index);
      episodes.push({ ...episodeAt(conversation, index), had: (rule) => hadRule(copy, recorded, rule) });
      await pace();
    }
  }
  return episodes;
}
