// Diagnoses in, proposals out.
import { sameTextKey } from "../playbook/content";
import { byteLength, playbookTokens } from "../playbook/measure";
import { OTHERS } from "../playbook/sections";
import { closest, overlap, wordsOf } from "../playbook/similarity";
import { admit, type Limits, type Submission } from "./admission";
import type { RunContext } from "./context";
import { digest } from "./digest";
import { CallFailed, keepCallFailure, MalformedReply } from "./errors";
import type { Desk, Evidence, Ruling } from "./ports";
import { curatorBriefing, curatorPrompt, type Lesson, type Operation } from "./roles/curator";

/** Later batches wait for the Curator, so it goes first. */
const PRIORITY = 1;
/** With less room than the id, the counts and a few words take, a call could only be refused. */
const SMALLEST_BULLET_TOKENS = 12;

/** Gives one entry for each Curator call: its failure, or undefined if it was answered. */
export async function curate(
  run: RunContext,
  { desk, limits }: { desk: Desk; limits: Limits },
  step: number,
  evidence: Evidence[],
): Promise<(CallFailed | undefined)[]> {
  if (evidence.length === 0) return [];
  const { editBudget, maxEvidenceChars } = run.settings;
  const candidate = await desk.candidate();
  const bytesLeft = (limits.maxFileBytes ?? Infinity) - byteLength(candidate.playbook.text);
  const tokensLeft = Math.min(limits.tokenBudget - playbookTokens(candidate.playbook), Math.floor(bytesLeft / 4));
  if (tokensLeft < SMALLEST_BULLET_TOKENS) {
    run.emit({ type: "over-budget" });
    return [];
  }

  const round = {
    briefing: curatorBriefing(candidate, run.settings),
    candidate,
    tokensLeft,
    maxChars: maxEvidenceChars,
  };
  // No call gets more lessons than it may add, so none is lost for want of room.
  const groups = groupAlike(toLessons(evidence), editBudget);
  const keys = groups.map((lessons) => `curator/${step}/${digest(...lessons.flat().map(({ source }) => source))}`);
  const replies = await Promise.all(
    groups.map((lessons, index) =>
      run.ask(keys[index]!, curatorPrompt(round, lessons), PRIORITY).catch(keepCallFailure),
    ),
  );

  const submissions = replies.map((reply, index) =>
    reply instanceof CallFailed ? [] : reply.map((operation) => withEvidence(operation, groups[index]!)),
  );
  const malformed = replies.flatMap((reply, index): Ruling[] => {
    if (!(reply instanceof MalformedReply)) return [];
    const draft = { section: OTHERS, content: "", evidence: groups[index]!.flat() };
    return [
      { kind: "refuse", draft, reason: `The Curator's reply was malformed. ${reply.message}`, restorable: false },
    ];
  });
  const answered = keys.filter((_, index) => !(replies[index] instanceof CallFailed));
  const rulings = await desk.submit(digest(String(step), ...answered), (latest, nextNumber) => [
    ...admit(submissions, latest, { ...limits, nextNumber, editBudget }),
    ...malformed,
  ]);
  if (rulings.some((ruling) => ruling.kind === "refuse" && ruling.overBudget)) run.emit({ type: "over-budget" });
  return replies.map((reply) =>
    reply instanceof CallFailed && !(reply instanceof MalformedReply) ? reply : undefined,
  );
}

function toLessons(evidence: Evidence[]): Lesson[] {
  const lessons = new Map<string, Lesson>();
  for (const item of evidence) {
    const insight = sameTextKey(item.insight);
    if (!lessons.get(insight)?.push(item)) lessons.set(insight, [item]);
  }
  return [...lessons.values()];
}

/** Alike lessons share a call, so that two calls do not each write the same rule in their own words. */
function groupAlike(lessons: Lesson[], size: number): Lesson[][] {
  let left = lessons.map((lesson) => ({ lesson, words: wordsOf(lesson[0].insight) }));
  const groups: Lesson[][] = [];
  while (left[0]) {
    const { words } = left[0];
    const ranked = left.map((item) => ({ item, alike: overlap(words, item.words) })).sort((a, b) => b.alike - a.alike);
    const group = ranked.slice(0, size).map(({ item }) => item);
    groups.push(group.map(({ lesson }) => lesson));
    left = left.filter((item) => !group.includes(item));
  }
  return groups;
}

/** Where the Curator names no source, the lesson that is closest in words stands in. */
function withEvidence({ sources, ...operation }: Operation, lessons: Lesson[]): Submission {
  const named = lessons.filter((_, index) => sources.includes(index + 1));
  const content = typeof operation.content === "string" ? operation.content : "";
  const behind = named.length > 0 ? named : closest(content, lessons, ([first]) => first.insight);
  return { ...operation, evidence: behind.flat() };
}
