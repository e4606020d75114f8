// What the steps of a run on conversations share.
import type { Limits } from "../curation/budget";
import type { RunContext } from "../calls/context";
import type { LearningStore, Violation } from "../ports";
import type { Rule } from "../curation/rules";
import type { Room } from "./parts";
import type { NewConversations, OpenedEpisode, ThemeStore } from "./ports";
import { isWellFounded, type Citation } from "./themes";

export interface Learning {
  run: RunContext;
  history: NewConversations;
  store: ThemeStore;
  learningStore: LearningStore;
  limits: Limits;
  room: Room;
}

/** `maxEpisodes` bounds the turns that are opened in full, for themes and for votes together. */
export function episodeBudget(maxEpisodes: number): { forThemes: number; forVotes: number } {
  const forVotes = Math.floor(0.6 * maxEpisodes);
  return { forThemes: maxEpisodes - forVotes, forVotes };
}

/** A failure is cited for all conversations that had one like it, whatever its cause there, so only people's words count. */
export function violationsOf(rule: Rule, citations: Citation[], episodes: OpenedEpisode[]): Promise<Violation[]> {
  const said = citations.filter(({ quote }) => quote.speaker !== "tool");
  return Promise.all(
    (isWellFounded("correction", said) ? said : []).map(async ({ source, label, quote }) => {
      const loaded = (await episodes.find(({ id }) => id === quote.episode)?.had(rule.content)) ?? false;
      return { rule: rule.key, source, label, quote, loaded };
    }),
  );
}
