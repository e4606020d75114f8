import type { RunContext } from "./context";
import { generatorPrompt, type Attempt } from "./roles/generator";
import { judgePrompt } from "./roles/judge";
import { scoreAnswer } from "./scorers";
import type { Task } from "./task";

export interface ScoredAttempt extends Attempt {
  score?: number;
}

export interface AttemptRequest {
  key: string;
  instructions: string;
  task: Task;
  /** The diagnosis of the attempt before. */
  advice?: string;
  priority: number;
}

/** Throws `CallFailed`, which is not the same as a score of 0. */
export async function attemptTask(run: RunContext, request: AttemptRequest): Promise<ScoredAttempt> {
  const { key, instructions, task, advice, priority } = request;
  const attempt = await run.ask(`${key}/generator`, generatorPrompt(instructions, task, advice), priority);
  const { scorer, target = "" } = task;
  if (scorer?.type !== "judge") return { ...attempt, score: scorer && scoreAnswer(scorer, attempt.answer, target) };
  const grading = judgePrompt(task, scorer.rubric, attempt.answer, run.settings.maxEvidenceChars);
  return { ...attempt, score: await run.ask(`${key}/judge`, grading, priority) };
}
