// What the engine needs from the world.
import type { Bullet, Counts, Playbook } from "../playbook/types";
import type { Episode, Message, Quote } from "./from-conversations/episode";
import type { Task } from "./scoring/task";

export type Role = "generator" | "reflector" | "curator" | "judge";

export interface Usage {
  inputTokens: number;
  /** The part of `inputTokens` that the provider read from its cache. */
  cachedTokens: number;
  outputTokens: number;
}

export interface ModelRequest {
  role: Role;
  /** Shared by many calls, so that providers can cache it. */
  system: string;
  user: string;
  /** A strict JSON Schema of the reply, for models that can be held to one. */
  schema: Record<string, unknown>;
  /** Asks for a reply that may differ from the last. */
  sampled: boolean;
}

export interface ModelReply {
  text: string;
  cutOff?: boolean;
  /** Estimated from the text when the model does not say. */
  usage?: Usage;
}

export interface Model {
  /** Tries once. Throws `CallFailed` if this call failed, and `ModelUnavailable` if every call will. */
  complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
}

export interface Checked {
  passed: boolean;
  output: string;
}

export interface AgentJob {
  instructions: string;
  /** Other files to change in the copy; null deletes one. With these, the agent also runs the copy's hooks. */
  files?: Record<string, string | null>;
  prompt: string;
  task: Task;
}

/** Works in throwaway copies of the workspace. Each method throws as a `Model` does. */
export interface Sandbox {
  /** Present when an agent is the Generator. It also runs the task's check. */
  attempt?(
    job: AgentJob,
    signal: AbortSignal,
  ): Promise<{ answer: string; trace: string; check?: Checked; usage?: Usage }>;
  /** Runs the task's check with `answer` on its input. */
  check(task: Task, answer: string, signal: AbortSignal): Promise<Checked>;
}

/** One experience and what the Reflector made of it. */
export interface Evidence {
  /** The key of the task, or the conversation. */
  source: string;
  label: string;
  question: string;
  answer?: string;
  expected?: string;
  outcome: string;
  /** The task failed, so a bullet that comes of it should fix it. */
  failed?: boolean;
  mistake: string;
  cause: string;
  approach: string;
  insight: string;
  /** For a lesson from a conversation. Code has checked that it was said. */
  quote?: Quote;
}

export interface Vote {
  /** The key of a `DraftBullet`. */
  bullet: string;
  source: string;
  label: string;
  tag: "helpful" | "harmful";
  /** What the Reflector saw. */
  why?: string;
}

/** A conversation in which the agent acted against a rule. It is not a vote: the rule may be right. */
export interface Violation {
  /** The key of a bullet, or of one of the user's own rules. */
  rule: string;
  source: string;
  label: string;
  quote: Quote;
  /** The transcript, git or our own history shows that the agent had the rule. */
  loaded: boolean;
}

export interface DraftBullet extends Bullet {
  /** Stays the same when a proposal is renumbered, edited or accepted. */
  key: string;
}

/** The instruction file as it would be with the pending proposals and unsaved votes in it. */
export interface DraftPlaybook {
  playbook: Playbook;
  /** Undefined for an unknown id, and for one that several bullets share. */
  find(id: string): DraftBullet | undefined;
  /** Every pending proposal, also those left out of the playbook for doing harm. */
  pending: DraftBullet[];
  /** The other instruction files that the agent loads. A private one is never sent to a model. */
  elsewhere: { name: string; text: string; isPrivate: boolean }[];
  /** Oldest first. */
  rejections: { content: string; reason: string; byUser: boolean }[];
}

export interface Draft {
  section: string;
  content: string;
  evidence: Evidence[];
  /** Those that an imported bullet came with. */
  counts?: Counts;
  /** The text of a rule or a proposal that this one reverses or rewords. */
  replaces?: string;
}

export type AdmissionResult =
  | { kind: "admit"; draft: Draft; id: string }
  | { kind: "refuse"; draft: Draft; reason: string; restorable: boolean; overBudget?: boolean }
  /** The evidence bears on a proposal or a rule that exists already. */
  | { kind: "support"; draft: Draft; target: string }
  /** A pending proposal no longer holds. */
  | { kind: "withdraw"; draft: Draft; target: string; reason: string };

/** What a run's measurements say of a proposal. */
export type DevResult = "recommended" | "unvalidated" | "no-gain";

/** Where a run leaves its votes and proposals, and meets the user's decisions. It never writes the file. */
export interface LearningStore {
  fileText(): Promise<string>;
  draftPlaybook(): Promise<DraftPlaybook>;
  /** A vote that was cast before changes nothing. */
  vote(votes: Vote[]): Promise<void>;
  /** Rules and records as one step, on the newest draft playbook. A second submission under one key does nothing. */
  submit(
    key: string,
    rule: (draftPlaybook: DraftPlaybook, nextNumber: number) => Promise<AdmissionResult[]> | AdmissionResult[],
  ): Promise<AdmissionResult[]>;
  rate(standings: Map<string, DevResult>): Promise<void>;
  /** The file as Accept All would leave it. */
  acceptAllText(): Promise<string>;
  /** Records the conversations that these messages are from as read, and the rules that were ignored. */
  noteReading(messages: Message[], violations: Violation[]): Promise<void>;
  /** Keeps what quotes open, because agents delete their transcripts. */
  keepExcerpts(episodes: Episode[]): Promise<void>;
}

/** Gives one vector for each text. `model` names the space that they are in. */
export interface Embed {
  model: string;
  vectors(texts: string[], signal: AbortSignal): Promise<Float32Array[]>;
}
