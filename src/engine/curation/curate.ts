// Diagnoses in, proposals out.
import { OTHERS } from "../../playbook/sections";
import { closest } from "../../playbook/similarity";
import { admit, type Submission } from "./admission";
import { roomLeft, type Limits } from "./budget";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure, MalformedReply } from "../../base/errors";
import { groupAlike, groupByInsight, type EvidenceGroup } from "./lessons";
import type { LearningStore, Draft, Evidence, AdmissionResult } from "../ports";
import { curatorBriefing, curatorPrompt, type Operation } from "../roles/curator";

/** Later batches wait for the Curator, so it goes first. */
const PRIORITY = 1;
/** With less room than the id, the counts and a few words take, a call could only be refused. */
const SMALLEST_BULLET_TOKENS = 12;

type Bench = { learningStore: LearningStore; limits: Limits };

/** For each Curator call: its failure, or undefined if it was answered. */
type CallFailures = (CallFailed | undefined)[];

export async function curate(run: RunContext, bench: Bench, step: number, evidence: Evidence[]): Promise<CallFailures> {
  // No call gets more lessons than it may add, so none is lost for want of room.
  const groups = groupAlike(groupByInsight(evidence), run.settings.editBudget);
  const round = groups.length > 0 ? await curateGroups(run, bench, step, groups) : undefined;
  // A malformed reply is kept as a refusal, and the run's votes are still worth having.
  return (round?.outcomes ?? []).map((failure) => (failure instanceof MalformedReply ? undefined : failure));
}

/** One Curator call for each group, all at once. Gives undefined, and makes no call, if the playbook is full. */
export async function curateGroups(
  run: RunContext,
  { learningStore, limits }: Bench,
  step: number,
  groups: EvidenceGroup[][],
): Promise<{ admissions: AdmissionResult[]; outcomes: CallFailures } | undefined> {
  const { editBudget, maxEvidenceChars } = run.settings;
  const draftPlaybook = await learningStore.draftPlaybook();
  const tokensLeft = roomLeft(draftPlaybook.playbook, limits);
  if (tokensLeft < SMALLEST_BULLET_TOKENS) {
    run.emit({ type: "over-budget" });
    return undefined;
  }

  const round = {
    briefing: curatorBriefing(draftPlaybook, run.settings),
    draftPlaybook,
    tokensLeft,
    maxChars: maxEvidenceChars,
  };
  const calls = await Promise.all(
    groups.map(async (lessons) => {
      const key = `curator/${step}/${digest(...lessons.flat().map(({ source, quote }) => quote?.episode ?? source))}`;
      const basis = digest(...lessons.flat().map(({ insight }) => insight));
      const prompt = { ...curatorPrompt(round, lessons), basis };
      return { key, basis, lessons, reply: await run.ask(key, prompt, PRIORITY).catch(keepCallFailure) };
    }),
  );
  const answered = calls.flatMap(({ reply, ...call }) => (reply instanceof CallFailed ? [] : [{ ...call, ...reply }]));
  const submissions = answered.map(({ operations, lessons }) =>
    operations.map((operation) => withEvidence(operation, lessons)),
  );
  const repeats = answered.flatMap(({ repeats, lessons }) =>
    repeats.flatMap(({ id, sources }): AdmissionResult[] => {
      const target = draftPlaybook.find(id)?.key;
      return target ? [{ kind: "support", target, draft: emptyDraft(numbered(lessons, sources)) }] : [];
    }),
  );
  const malformed = calls.flatMap(({ reply, lessons }): AdmissionResult[] =>
    reply instanceof MalformedReply
      ? [
          {
            kind: "refuse",
            draft: emptyDraft(lessons),
            reason: `The Curator's reply was malformed. ${reply.message}`,
            restorable: false,
          },
        ]
      : [],
  );

  const admissions = await learningStore.submit(
    digest(String(step), ...answered.flatMap(({ key, basis }) => [key, basis])),
    async (latest, nextNumber) => [
      ...(await admit(submissions, latest, { ...limits, nextNumber, editBudget })),
      ...repeats,
      ...malformed,
    ],
  );
  if (admissions.some((admission) => admission.kind === "refuse" && admission.overBudget))
    run.emit({ type: "over-budget" });
  return { admissions, outcomes: calls.map(({ reply }) => (reply instanceof CallFailed ? reply : undefined)) };
}

const emptyDraft = (lessons: EvidenceGroup[]): Draft => ({ section: OTHERS, content: "", evidence: lessons.flat() });

const numbered = (lessons: EvidenceGroup[], numbers: number[]): EvidenceGroup[] =>
  lessons.filter((_, index) => numbers.includes(index + 1));

/** Where the Curator names no source, the lesson that is closest in words stands in. */
function withEvidence({ sources, ...operation }: Operation, lessons: EvidenceGroup[]): Submission {
  const named = numbered(lessons, sources);
  const content = typeof operation.content === "string" ? operation.content : "";
  const behind = named.length > 0 ? named : closest(content, lessons, ([first]) => first.insight);
  return { ...operation, evidence: behind.flat() };
}
