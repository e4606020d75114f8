import type { Prompt } from "../calls/caller";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, MalformedReply } from "../../base/errors";
import type { AgentJob, Checked, Usage } from "../ports";
import { generatorPrompt, taskText, tokensOf, type Attempt } from "../roles/generator";
import { judgePrompt } from "../roles/judge";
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
  sampled?: boolean;
  files?: AgentJob["files"];
}

const NO_USAGE = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

/** The basis of whatever follows from attempts at these tasks, with `earlier` that of the tasks before them. */
export const basisOfTasks = ({ performers }: RunContext, tasks: Task[], earlier = ""): string =>
  digest(earlier, JSON.stringify(performers ?? {}), ...tasks.map((task) => JSON.stringify({ ...task, id: undefined })));

/** All that decides what happens in a task's copy of the workspace. */
const setUpOf = ({ setup, protect, protectFrom, scorer }: Task): string =>
  JSON.stringify([setup, protect, protectFrom, scorer?.type === "check" && scorer.command]);

/** Work in a copy, as a call: so it is journalled, and replayed on a resume. */
function asCall<T>(
  shown: Pick<Prompt<T>, "role" | "system" | "user" | "basis">,
  work: (signal: AbortSignal) => Promise<T & { usage?: Usage }>,
): Prompt<T> {
  return {
    ...shown,
    schema: {},
    async send(signal) {
      const { usage = NO_USAGE, ...result } = await work(signal);
      return { text: JSON.stringify({ ...result, tokens: tokensOf(usage) }), usage };
    },
    read(text) {
      const result = JSON.parse(text) as T & object;
      // An older journal does not say that a model, and no agent, gave this reply.
      if (!("tokens" in result)) throw new MalformedReply("This is no result of work in a copy.");
      return result;
    },
  };
}

function generate(
  { sandbox, performers }: RunContext,
  { instructions, files, task, advice, sampled }: AttemptRequest,
): Prompt<Attempt> {
  const attempt = sandbox?.attempt;
  const prompt = taskText(task, advice);
  const basis = digest(performers?.generator ?? "", prompt, attempt ? setUpOf(task) : "");
  if (!attempt) return { ...generatorPrompt(instructions, task, advice), sampled, basis };
  return asCall<Attempt>({ role: "generator", system: instructions, user: prompt, basis }, async (signal) => {
    const result = await attempt({ instructions, files, prompt, task }, signal);
    if (!result.answer && !result.check) throw new CallFailed("The agent gave no answer.", { permanent: true });
    return result;
  });
}

/** Throws `CallFailed`, which is not the same as a score of 0. */
export async function attemptTask(run: RunContext, request: AttemptRequest): Promise<ScoredAttempt> {
  const { key, task, priority } = request;
  const attempt = await run.ask(`${key}/generator`, generate(run, request), priority);
  const { scorer, target = "" } = task;
  if (scorer?.type === "judge") {
    const grading = judgePrompt(task, scorer.rubric, attempt.answer, run.settings.maxEvidenceChars);
    const basis = digest(run.performers?.judge ?? "", grading.system, grading.user);
    return { ...attempt, score: await run.ask(`${key}/judge`, { ...grading, basis }, priority) };
  }
  if (scorer?.type !== "check") return { ...attempt, score: scorer && scoreAnswer(scorer, attempt.answer, target) };
  const basis = digest(attempt.answer, setUpOf(task));
  const checking = asCall<Checked>({ role: "judge", system: "", user: scorer.command, basis }, (signal) =>
    run.sandbox!.check(task, attempt.answer, signal),
  );
  const check = attempt.check ?? (await run.ask(`${key}/check`, checking, priority));
  return { ...attempt, check, score: Number(check.passed) };
}
