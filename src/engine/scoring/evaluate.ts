// Scoring versions of the instruction file on the dev or test tasks.
import { inBackground } from "../../base/background";
import type { RunContext } from "../calls/context";
import type { Split } from "../calls/events";
import { assertSomeRan, createMeasure, meanOf, publish, type Trial } from "./measure";
import { summarise, type Results } from "./scores";
import type { Task } from "./task";

/** Scoring fills the slots that learning leaves free. Nothing waits for a test score until the end. */
const PRIORITY = { dev: Number.MIN_SAFE_INTEGER + 1, test: Number.MIN_SAFE_INTEGER };

export interface Evaluator {
  /** With `toBeat`, a text that improves none of those results is not scored further, and gets them as its own. */
  score(instructions: string, step: number, toBeat?: Results): Promise<Results>;
  /** It answers at the first imperfect result. */
  isPerfect(instructions: string): Promise<boolean>;
}

/** Scores texts on one set of tasks, no text twice on a task. Nothing from here reaches the Reflector or the Curator. */
export function createEvaluator(run: RunContext, split: Split, tasks: Task[]): Evaluator {
  const measure = createMeasure(run, { split });
  const trialsOf = (instructions: string, some: Task[]): Promise<Trial>[] =>
    measure({ instructions }, some, { priority: PRIORITY[split] });

  async function cannotBeat(instructions: string, toBeat: Results): Promise<boolean> {
    const imperfect = toBeat.flatMap((score, index) => (score === 1 ? [] : [{ score, task: tasks[index]! }]));
    const trials = trialsOf(
      instructions,
      imperfect.map(({ task }) => task),
    );
    for (const [index, trial] of trials.entries()) {
      const score = meanOf(await trial);
      if (score === undefined || score > (imperfect[index]!.score ?? -1)) return false;
    }
    return true;
  }

  async function score(instructions: string, step: number, toBeat?: Results): Promise<Results> {
    if (tasks.length === 0) return [];
    if (toBeat && (await cannotBeat(instructions, toBeat))) {
      run.emit({ type: "progress", work: tasks.length });
      return toBeat;
    }
    const trials = await Promise.all(
      trialsOf(instructions, tasks).map((trial) => trial.finally(() => run.emit({ type: "progress", work: 1 }))),
    );
    assertSomeRan(trials, `Every ${split} task failed.`);
    const results = trials.map((trial) => meanOf(trial));
    publish(run, split, step, tasks, results);
    return results;
  }

  async function isPerfect(instructions: string): Promise<boolean> {
    const results: Results = [];
    for (const index of tasks.keys()) {
      // No further ahead than the slots hold, or the first batch would have to wait behind these.
      const score = meanOf(await trialsOf(instructions, tasks.slice(index, index + run.settings.concurrency))[0]!);
      if (score !== undefined && score < 1) return false;
      results.push(score);
    }
    return summarise(results).value === 1;
  }

  return { score: (...args) => inBackground(score(...args)), isPerfect };
}
