// What the front ends draw. Plain data, with every text exactly as it should be shown.

export interface ProofView {
  verdict: "helps" | "hurts" | "inconclusive";
  effect: number;
  interval: [number, number];
  tasks: number;
  errored: number;
  fixed: string[];
  broken: string[];
  extraTokens: number;
  /** The text has changed since it was measured. */
  stale?: boolean;
}

/** The tasks that a bullet was meant to fix, as a later run found them. */
export interface PredictionView {
  fixed: string[];
  unfixed: string[];
  regressions: string[];
}

export interface BulletView {
  proof?: ProofView;
  prediction?: PredictionView;
  id: string;
  section: string;
  helpful: number;
  harmful: number;
  content: string;
  tokens: number;
  /** From 0. */
  line: number;
}

export type ProposalStanding = "recommended" | "unvalidated" | "no-gain" | "harmful";

export const STANDING_LABELS: Record<ProposalStanding, string> = {
  recommended: "recommended",
  unvalidated: "unvalidated",
  "no-gain": "no measured gain",
  harmful: "more harm than help",
};

export interface QuoteView {
  label: string;
  text: string;
  speaker: "user" | "owner" | "stranger" | "agent" | "tool";
  episode: string;
}

export interface IgnoredRule {
  content: string;
  line: number;
  lastLine: number;
  isOwn: boolean;
  /** One for each conversation, newest first. */
  quotes: QuoteView[];
  /** How many of those transcripts do not show that the agent had this text. */
  unconfirmed: number;
  /** The runs that found them. */
  runs: string[];
}

export interface ProposalView extends Omit<BulletView, "line"> {
  key: string;
  standing: ProposalStanding;
  inAcceptAll: boolean;
  /** How many tasks or conversations stand behind it. */
  support: number;
  /** In how many of those conversations the user asked for it. */
  asked: number;
  /** The bullet that accepting it retires. */
  retires?: Pick<BulletView, "id" | "content">;
  /** The user's own rule that it goes against. */
  contradicts?: string;
  /** It must be edited first, since something was redacted from it. */
  hasGap?: boolean;
  /** Its best quote, if it came from conversations. */
  quote?: QuoteView;
}

/** A merge, a retirement or a conflict. */
export interface TidyView {
  key: string;
  kind: "merge" | "retire" | "conflict";
  reason: string;
  bullets: BulletView[];
  /** The text after a merge, or the user's own rule in a conflict. */
  content?: string;
  /** How many accepting it saves. */
  tokens: number;
}

export interface HarnessView {
  kind: "harness";
  key: string;
  inAcceptAll: boolean;
  /** The id of a bullet that it takes the place of. */
  replaces?: string;
  edits: {
    id: string;
    component: string;
    change_type: string;
    failure_pattern_addressed: string;
    predicted_task_fixes: string[];
    predicted_regressions: string[];
    constraint_level: string;
    rationale: string;
    verdict?: string;
    fixed?: string[];
  }[];
  files: { path: string; diff: DiffLine[] }[];
}

export interface RejectionView {
  key: string;
  content: string;
  section: string;
  reason: string;
  by: "user" | "code" | "retired" | "moved";
  restorable: boolean;
}

export interface EvidenceView {
  label: string;
  question: string;
  answer?: string;
  expected?: string;
  outcome: string;
  failed?: boolean;
  mistake: string;
  cause: string;
  insight: string;
  quote?: QuoteView;
}

export interface DiffLine {
  kind: "added" | "removed" | "context";
  text: string;
}

export interface ProposalDetails {
  key: string;
  evidence: EvidenceView[];
  similar?: Pick<BulletView, "id" | "content">;
  diff: DiffLine[];
  /** A nested instruction file that the paths in its evidence point to. */
  place?: string;
}

/** Which bullets the sidebar shows. It asks for more as the user scrolls, so a large playbook is never sent whole. */
export interface Browsing {
  query: string;
  section?: string;
  limit: number;
}

/** One list for each kind of proposal. */
export interface ProposalLists {
  proposals: ProposalView[];
  upkeep: TidyView[];
  harness: HarnessView[];
}

export interface ReviewView extends ProposalLists {
  file: string;
  /** The first acceptance creates the file. */
  isPlanned?: boolean;
  /** Best first. */
  bullets: BulletView[];
  bulletCount: number;
  hasMore: boolean;
  sections: string[];
  rejections: RejectionView[];
  ignored: IgnoredRule[];
  tokens: number;
  tokenBudget: number;
  /** Of the whole playbook. */
  proof?: ProofView;
  /** Its proposals can go to other files that the agent loads. */
  isForCodingAgent: boolean;
  unsavedVotes: number;
  /** The editor holds changes that the disk, and so the agent, does not. */
  unsavedEdits: boolean;
  problems: { line: number; message: string }[];
}

export interface ScoreView {
  value: number | null;
  scored: number;
  errored: number;
}

export interface UsageView {
  calls: number;
  failedCalls: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

export type RunKind = "evolve" | "evaluate" | "study" | "teach" | "tidy" | "prove" | "mine" | "harness" | "promote";

export interface LiveRun {
  kind: RunKind;
  models: string[];
  /** What it is doing, in a few words. */
  activity: string;
  /** It cannot go on until the user has answered a question. */
  isWaiting: boolean;
  /** From 0 to 1. */
  done: number;
  secondsLeft?: number;
  scores: Partial<Record<string, ScoreView>>;
  usage: UsageView;
  message?: string;
  overBudget: boolean;
}

export interface PastRun extends Pick<LiveRun, "kind" | "models" | "scores" | "usage" | "overBudget"> {
  id: string;
  /** As in "Proof finished". */
  name: string;
  /** When it first started. */
  at: string;
  outcome: "completed" | "declined" | "stopped" | "capped" | "failed" | "interrupted" | "running" | "elsewhere";
  message?: string;
  /** It ended, but part of its work got no usable reply. */
  isPartial?: boolean;
  resumable: boolean;
  /** Accept All would no longer give the text that was tested. */
  stale: boolean;
}
