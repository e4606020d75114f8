// What learning from conversations needs from the world.
import type { Episode, Message, Moment } from "./episode";
import type { Rule } from "../curation/rules";
import type { Theme } from "./themes";

/** One failure as it came up in several conversations, newest first. */
export type RecurringFailure = [Message, ...Message[]];

/** A finished turn, and the bullets that the agent had and that bear on it. */
export interface TurnToJudge {
  episode: Episode;
  /** The step that brought the bullets up. */
  message: Message;
  rules: Rule[];
  /** Saved once it has been judged. */
  mark: string;
}

export interface OpenedEpisode extends Episode {
  /** Tells whether the agent had this rule in front of it. */
  had(rule: string): Promise<boolean>;
}

/** The part of a history that no run has read. */
export interface NewConversations {
  fromStrangers: boolean;
  /** By conversation, oldest first. */
  messages: Message[];
  failures: RecurringFailure[];
  turns: TurnToJudge[];
  /** The marks of the finished turns that were not picked for judging. They are not looked at again. */
  turnsPassedOver: string[];
  /** Reads the transcripts again. A moment whose transcript is gone is left out. */
  open(moments: Moment[]): Promise<OpenedEpisode[]>;
}

export interface ThemeChange {
  /** The marks of messages, failures and turns that need not be read again. */
  read?: string[];
  unread?: string[];
  themes?: Theme[];
  /** The keys of themes that another has taken in. */
  joined?: string[];
}

/** What lasts from one run to the next. */
export interface ThemeStore {
  themes(): Theme[];
  /** Nothing is marked as read unless the themes have landed. */
  save(change: ThemeChange): Promise<void>;
}

/** A turn has its prompt's id, so it needs a mark of its own. */
export const turnMark = (turn: string): string => `${turn}-judged`;
