// The pieces of a past conversation, as the engine learns from them. None holds a secret.

/** `user` owns the workspace. A `stranger` talked to the owner's product, and `owner` is feedback on that. */
export type Speaker = "user" | "owner" | "stranger" | "agent" | "tool";

/** Names one step of a conversation. */
export interface Moment {
  /** The same in every copy of the conversation. */
  id: string;
  /** Shared by a conversation and its forks. */
  conversation: string;
}

/** What a person said, or what a tool complained of, on one line. */
export interface Message extends Moment {
  at: string;
  /** Such as "Claude Code". */
  origin: string;
  speaker: Speaker;
  text: string;
  /** What it responds to, in a few words. */
  context: string;
}

/** One line of an episode. */
export interface Remark {
  label: string;
  text: string;
  /** Left out for our own notes. */
  speaker?: Speaker;
}

/** The steps around one moment, with what the agent did. */
export interface Episode extends Moment, Pick<Message, "at" | "origin"> {
  /** The transcript, and the moment's line in it. */
  place: string;
  remarks: Remark[];
}

export interface Quote {
  text: string;
  speaker: Speaker;
  /** The id of its moment, which names its excerpt. */
  episode: string;
  at: string;
}

export const isOwnWords = (quote?: Pick<Quote, "speaker">): boolean =>
  quote?.speaker === "user" || quote?.speaker === "owner";

export const labelOf = ({ origin, at }: Pick<Message, "origin" | "at">): string => `${origin}, ${at.slice(0, 10)}`;

export const formatRemarks = (remarks: Remark[]): string =>
  remarks.map(({ label, text }) => (text ? `${label}: ${text}` : label)).join("\n");

/** Oldest first. Times are in ISO form and in UTC, so their text gives their order. */
export const byTime = (a: { at: string }, b: { at: string }): number => (a.at < b.at ? -1 : a.at > b.at ? 1 : 0);
