// The records of a ledger. State format 2 adds records and optional fields to format 1. Later releases must read whatever this file accepts.
import * as z from "zod/mini";

const text = z.string();
const count = z.int().check(z.gte(0));
const bulletId = text.check(z.regex(/^[a-z]{1,10}-\d{1,9}$/i));
const fileName = text.check(z.regex(/^[\w-]+$/));
const runId = fileName;

export const Quote = z.object({
  text,
  speaker: z.enum(["user", "owner", "stranger", "agent", "tool"]),
  episode: fileName,
  at: text,
});

const Evidence = z.object({
  source: text,
  label: text,
  question: text,
  answer: z.optional(text),
  expected: z.optional(text),
  outcome: text,
  failed: z.optional(z.boolean()),
  mistake: text,
  cause: text,
  approach: text,
  insight: text,
  quote: z.optional(Quote),
});

const Counts = z.object({ helpful: count, harmful: count });
const Member = z.object({ key: text, id: bulletId, content: text });

const Gone = z.extend(Counts, { ...Member.shape, section: text, reason: text });

const draft = {
  counts: z.optional(Counts),
  key: text,
  section: text,
  content: text,
  evidence: z.array(Evidence),
  run: z.optional(runId),
  at: text,
};
const Score = z.object({ value: z.nullable(z.number()), scored: count, errored: count });
const Usage = z.object({
  calls: count,
  failedCalls: count,
  inputTokens: count,
  cachedTokens: count,
  outputTokens: count,
});

const record = <Type extends string, Shape extends z.core.$ZodLooseShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const HarnessProposal = z.object({
  key: text,
  edits: z
    .array(
      z.object({
        id: text,
        at: text,
        component: text,
        change_type: z.enum(["new_file", "modify", "delete"]),
        content: text,
        failure_pattern_addressed: text,
        predicted_task_fixes: z.array(text),
        predicted_regressions: z.array(text),
        constraint_level: text,
        rationale: text,
        verdict: z.optional(text),
        fixed: z.optional(z.array(text)),
      }),
    )
    .check(z.minLength(1)),
  /** The texts that the edits were made on, by path. */
  originals: z.record(text, text),
  /** The key of a bullet to retire on acceptance. */
  replaces: z.optional(text),
  inAcceptAll: z.boolean(),
  run: runId,
});

/** `applied` is when it was accepted, in format 1. */
export type HarnessProposal = z.output<typeof HarnessProposal> & { applied?: string };

export const LedgerRecord = z.discriminatedUnion("type", [
  /** `replaces` is the text of a rule that it goes against. With `from`, it is a proposal of that other file. */
  record("proposed", { ...draft, id: bulletId, replaces: z.optional(text), from: z.optional(text) }),
  /** The rule `key` has been seen under this id, with this text. */
  record("worded", Member.shape),
  /** The proposal was accepted into another file, as `id`. */
  record("placed", { key: text, file: text, id: z.optional(bulletId), isUndone: z.optional(z.boolean()), at: text }),
  /** Under a proposal's own key, it withdraws that proposal. */
  record("refused", { ...draft, reason: text, restorable: z.boolean() }),
  record("supported", { key: text, evidence: z.array(Evidence) }),
  /** What Tidy last suggested, in place of all that it suggested before. */
  record("upkeep", {
    items: z.array(
      z.object({
        key: text,
        kind: z.enum(["merge", "retire", "conflict"]),
        members: z.array(Member).check(z.minLength(1)),
        reason: text,
        /** A merge's new text, or the user's own rule in a conflict. */
        content: z.optional(text),
        /** A retirement for room holds while the playbook has more tokens than this. */
        aboveTokens: z.optional(z.number()),
      }),
    ),
  }),
  record("submitted", { key: text }),
  record("renumbered", { key: text, id: bulletId }),
  record("rated", { keys: z.array(text), standing: z.enum(["recommended", "unvalidated", "no-gain"]) }),
  /** `title` describes a proposal that is no new bullet. With `movedTo`, the proposal went to that other file. */
  record("rejected", { key: text, reason: text, title: z.optional(text), movedTo: z.optional(text), at: text }),
  record("restored", { key: text }),
  record("voted", {
    bullet: text,
    source: text,
    label: text,
    tag: z.enum(["helpful", "harmful"]),
    why: z.optional(text),
    run: z.optional(runId),
    at: text,
  }),
  record("sighted", {
    rule: text,
    source: text,
    label: text,
    quote: Quote,
    loaded: z.boolean(),
    run: z.optional(runId),
  }),
  /** A conversation has been read up to `episode`. Only the first release stored lessons here, and wrote `curated`. */
  record("read", { episode: text, conversation: text, at: text, lesson: z.optional(Evidence) }),
  record("curated", { settled: z.array(text), waiting: z.array(text) }),
  /** `id` is a bullet's, or "playbook". `text` is a digest of what was measured, and `key` is the rule's. */
  record("proved", {
    key: z.optional(text),
    id: text,
    text,
    verdict: z.enum(["helps", "hurts", "inconclusive"]),
    effect: z.number(),
    interval: z.tuple([z.number(), z.number()]),
    tasks: count,
    errored: count,
    fixed: z.array(text),
    broken: z.array(text),
    extraTokens: z.number(),
    run: runId,
    at: text,
  }),
  record("predicted", {
    key: text,
    fixed: z.array(text),
    unfixed: z.array(text),
    regressions: z.array(text),
    run: runId,
  }),
  /** Train tasks that have passed at a first attempt. */
  record("passed", { tasks: z.array(text) }),
  record("harness-proposed", HarnessProposal.shape),
  /** Only format 1 records an acceptance so. Without `at`, it was undone. */
  record("harness-applied", { key: text, at: z.optional(text) }),
  /** No id below `next` is given out again. */
  record("ids", { next: count }),
  /** A change to the instruction file or the harness, made on top of the write `parent`. */
  record("wrote", {
    id: text,
    parent: z.nullable(text),
    accepted: z.array(text),
    /** Bullets that entered the file under a new id or text: `bullet` is a new name for `key`. */
    aliases: z.array(z.object({ bullet: text, key: text })),
    votes: z.array(text),
    summary: text,
    /** Fingerprints, which name the stored versions. */
    before: fileName,
    after: fileName,
    /** Bullets that left the file, with their counts. `into` is the key of the bullet that took a merged one in. */
    removed: z.array(z.extend(Gone, { into: z.optional(text) })),
    /** Accepted proposals that the user edited into other rules. */
    replaced: z.optional(z.array(text)),
    /** Bullets that had been deleted by hand since the last write. */
    deleted: z.optional(z.array(Gone)),
    /** The keys of rules that entered the file and were no proposals. */
    added: z.optional(z.array(text)),
    recounted: z.optional(z.array(z.object({ key: text, from: Counts, to: Counts }))),
    /** The texts that rules had before. */
    reworded: z.optional(z.array(z.object({ key: text, content: text }))),
    files: z.optional(z.array(z.object({ path: text, before: z.optional(text), after: z.optional(text) }))),
    /** The value of `ace:next`, where the write raised it. */
    next: z.optional(count),
    branch: z.optional(text),
    /** The id of the write that it takes back. */
    undoes: z.optional(text),
    at: text,
  }),
  /** A playbook with this fingerprint holds the write `write`, and those before it. */
  record("version", { fingerprint: text, write: z.nullable(text) }),
  /** The write that the file was last seen to hold, in the main worktree or the one named. */
  record("head", { write: z.nullable(text), worktree: z.optional(text) }),
  /** What became of writes that left the file: git has them, or nothing does. */
  record("traced", { committed: z.array(text), reverted: z.array(text) }),
  record("run-started", {
    id: runId,
    kind: z.enum(["evolve", "evaluate", "study", "teach", "tidy", "prove", "mine", "harness", "promote"]),
    pid: z.int().check(z.gt(0)),
    source: z.record(text, text),
    settings: z.record(text, z.unknown()),
    votesOnly: z.boolean(),
    /** The instruction file did not exist. */
    isFilePlanned: z.optional(z.boolean()),
    /** By role. */
    models: z.record(text, text),
    at: text,
  }),
  record("run-ended", {
    id: runId,
    outcome: z.enum(["completed", "declined", "stopped", "capped", "failed"]),
    /** Its process died, and a later one wrote this record. */
    wasInterrupted: z.optional(z.boolean()),
    message: z.optional(text),
    scores: z.record(text, Score),
    usage: Usage,
    overBudget: z.boolean(),
    isPartial: z.optional(z.boolean()),
    /** The fingerprint of the file on which the last test score was measured. */
    measured: z.optional(text),
    at: text,
  }),
]);

export type LedgerRecord = z.output<typeof LedgerRecord>;
export type RecordOf<Type extends LedgerRecord["type"]> = Extract<LedgerRecord, { type: Type }>;
