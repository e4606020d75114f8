// One train task: attempt, reflect, and retry with the diagnosis.
import { attemptTask, type ScoredAttempt } from "../scoring/attempt";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure } from "../../base/errors";
import type { DraftPlaybook, DraftBullet, Evidence, Vote } from "../ports";
import { clip } from "../roles/blocks";
import { describeDiagnosis, reflectorPrompt, type Reflection } from "../roles/reflector";
import type { Task } from "../scoring/task";

const EXCERPT_CHARS = 600;

export const excerpt = (text: string): string => clip(text, EXCERPT_CHARS);

export interface TaskResult {
  /** Of the first attempt, before anything was learned from this task. */
  score?: number;
  votes: Vote[];
  /** Left out when the task taught nothing new. */
  evidence?: Evidence;
  failure?: CallFailed;
}

export async function trainOnTask(
  run: RunContext,
  step: number,
  draftPlaybook: DraftPlaybook,
  task: Task,
): Promise<TaskResult> {
  const { labels, successThreshold, maxReflectionRounds, maxEvidenceChars } = run.settings;
  const priority = -step;
  const keyOf = (round: number): string => `train/${step}/${task.key}/${round}`;
  const expected = labels ? task.target : undefined;
  // A score drawn from a withheld label would give the label away.
  const feedback = ({ score }: ScoredAttempt): number | undefined =>
    expected === task.target || task.scorer?.type === "check" ? score : undefined;
  const fallsShort = (attempt: ScoredAttempt): boolean => (feedback(attempt) ?? Infinity) < successThreshold;
  const used = ({ bulletIds }: ScoredAttempt): DraftBullet[] =>
    (bulletIds ?? draftPlaybook.playbook.bullets.map(({ id }) => id)).flatMap((id) => draftPlaybook.find(id) ?? []);

  const attempt = (round: number, advice?: string): Promise<ScoredAttempt | CallFailed> =>
    attemptTask(run, { key: keyOf(round), instructions: draftPlaybook.playbook.text, task, advice, priority }).catch(
      keepCallFailure,
    );
  const reflect = (round: number, attempt: ScoredAttempt): Promise<Reflection | CallFailed> => {
    const review = { task, attempt, used: used(attempt), expected, score: feedback(attempt) };
    const basis = digest(JSON.stringify([attempt.trace, attempt.answer, attempt.check, expected, review.score]));
    return run
      .ask(`${keyOf(round)}/reflector`, { ...reflectorPrompt(review, maxEvidenceChars), basis }, priority)
      .catch(keepCallFailure);
  };

  const first = await attempt(1);
  if (first instanceof CallFailed) return { votes: [], failure: first };
  let diagnosis = await reflect(1, first);
  if (diagnosis instanceof CallFailed) return { score: first.score, votes: [], failure: diagnosis };
  const votes = votesFrom(diagnosis, used(first), {
    source: task.key,
    label: task.id,
    why: describeVote(task, first, diagnosis),
  });

  let outcome = feedback(first) === undefined ? "Not scored" : fallsShort(first) ? "Failed" : "Passed";
  for (let round = 2; fallsShort(first) && round <= maxReflectionRounds; round++) {
    const advice = adviceFrom(diagnosis, expected);
    if (!advice) break;
    const retry = await attempt(round, advice);
    if (retry instanceof CallFailed) break;
    outcome = fallsShort(retry)
      ? "Failed, also on a retry with a diagnosis"
      : "Failed, then passed with this diagnosis";
    const next = fallsShort(retry) ? await reflect(round, retry) : undefined;
    if (!next || next instanceof CallFailed) break;
    // The same advice would only bring the same answer.
    const isSame = adviceFrom(next, expected) === advice;
    diagnosis = next;
    if (isSame) break;
  }

  const playbookSufficed = outcome === "Passed" && votes.length > 0 && votes.every(({ tag }) => tag === "helpful");
  if (playbookSufficed || !diagnosis.insight) return { score: first.score, votes };
  const evidence: Evidence = {
    source: task.key,
    label: task.id,
    question: excerpt(task.question),
    answer: excerpt(first.answer),
    expected: expected && excerpt(expected),
    outcome,
    failed: fallsShort(first),
    mistake: diagnosis.mistake,
    cause: diagnosis.cause,
    approach: diagnosis.approach,
    insight: diagnosis.insight,
  };
  return { score: first.score, votes, evidence };
}

/** A retry that was told the answer would pass whatever the lesson is worth. Only the lesson itself may name it. */
function adviceFrom({ mistake, cause, approach, insight }: Reflection, expected?: string): string {
  const unlessTelling = (text: string): string =>
    expected && text.toLowerCase().includes(expected.toLowerCase()) ? "" : text;
  return describeDiagnosis({
    mistake: unlessTelling(mistake),
    cause: unlessTelling(cause),
    approach: unlessTelling(approach),
    insight,
  });
}

const describeVote = ({ question }: Task, { answer }: ScoredAttempt, { mistake }: Reflection): string =>
  `Asked “${clip(question, 120)}”, answered “${clip(answer, 60)}”. ${clip(mistake, 160)}`.trim();

/** Only a bullet that the Reflector was shown can get its vote. */
function votesFrom({ tags }: Reflection, shown: DraftBullet[], from: Omit<Vote, "bullet" | "tag">): Vote[] {
  return tags.flatMap(({ id, tag }) => {
    const bullet = shown.find((bullet) => bullet.id === id);
    return bullet && (tag === "helpful" || tag === "harmful") ? [{ bullet: bullet.key, ...from, tag }] : [];
  });
}
