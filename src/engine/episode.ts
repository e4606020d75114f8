// One turn of a past conversation, as the engine learns from it.

/** `user` owns the workspace. A `stranger` talked to the owner's product, and `owner` is feedback on that. */
export type Speaker = "user" | "owner" | "stranger" | "agent" | "tool";

/** One line of an episode's report. It holds no secret. */
export interface Remark {
  label: string;
  text: string;
  /** Left out for our own notes, which cannot be quoted. */
  speaker?: Speaker;
}

export interface Episode {
  /** The same in every copy of the conversation. */
  id: string;
  /** Shared by a conversation and its forks. */
  conversation: string;
  at: string;
  /** Such as "Claude Code". */
  origin: string;
  /** The transcript and the line on which the turn starts. */
  place: string;
  /** The turn before, which this one may be correcting. */
  before: Remark[];
  turn: Remark[];
  /** What the agent had loaded in each of the two turns. Empty where the transcript does not say. */
  instructions: string[];
}

export interface Quote {
  text: string;
  speaker: Speaker;
  episode: string;
  at: string;
}

export const isOwnWords = (quote?: Quote): boolean => quote?.speaker === "user" || quote?.speaker === "owner";

export const formatRemarks = (remarks: Remark[]): string =>
  remarks.map(({ label, text }) => (text ? `${label}: ${text}` : label)).join("\n");
