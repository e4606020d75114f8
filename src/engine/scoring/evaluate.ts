import { attemptTask } from "./attempt";
import { inBackground } from "../../base/background";
import type { RunContext } from "../calls/context";
import { promptDigest } from "../../base/digest";
import { CallFailed, keepCallFailure, ModelUnavailable } from "../../base/errors";
import type { Split } from "../calls/events";
import { createPacer } from "../../base/pacing";
import { clip } from "../roles/blocks";
import { summarise, type Results } from "./scores";
import type { Task } from "./task";

/** Scoring fills the slots that learning leaves free. Nothing waits for a test score until the end. */
const PRIORITY = { dev: Number.MIN_SAFE_INTEGER + 1, test: Number.MIN_SAFE_INTEGER };
const SUBJECTS_PER_EVENT = 1000;

export interface Evaluator {
  /** With `toBeat`, a text that improves none of those results is not scored further, and gets them as its own. */
  score(instructions: string, step: number, toBeat?: Results): Promise<Results>;
  /** It answers at the first imperfect result. */
  isPerfect(instructions: string): Promise<boolean>;
}

/** Names tasks for the run's report. It must come before their first call. */
export async function announce(run: RunContext, group: string, tasks: Task[]): Promise<void> {
  const pace = createPacer();
  for (let start = 0; start < tasks.length; start += SUBJECTS_PER_EVENT) {
    const subjects = tasks
      .slice(start, start + SUBJECTS_PER_EVENT)
      .map(({ key, id, question }) => ({ key, label: id, group, text: clip(question, 200) }));
    run.emit({ type: "subjects", subjects });
    await pace();
  }
}

/** Scores texts on one set of tasks, no text twice on a task. Nothing from here reaches the Reflector or the Curator. */
export function createEvaluator(run: RunContext, split: Split, tasks: Task[]): Evaluator {
  const known = new Map<string, Promise<number | CallFailed>>();

  function attempts(instructions: string, some: Task[]): Promise<number | CallFailed>[] {
    const version = promptDigest(instructions);
    return some.map((task) => {
      const key = `${split}/${version}/${task.key}`;
      const start = (): Promise<number | CallFailed> =>
        inBackground(
          attemptTask(run, { key, instructions, task, priority: PRIORITY[split] }).then(
            ({ score = 0 }) => score,
            keepCallFailure,
          ),
        );
      // Two tasks can share a question and differ in their targets.
      const identity = `${key} ${JSON.stringify([task.target, task.scorer])}`;
      return known.get(identity) ?? known.set(identity, start()).get(identity)!;
    });
  }

  async function cannotBeat(instructions: string, toBeat: Results): Promise<boolean> {
    const imperfect = toBeat.flatMap((score, index) => (score === 1 ? [] : [{ score, task: tasks[index]! }]));
    const outcomes = attempts(
      instructions,
      imperfect.map(({ task }) => task),
    );
    for (const [index, outcome] of outcomes.entries()) {
      const score = await outcome;
      if (score instanceof CallFailed || score > (imperfect[index]!.score ?? -1)) return false;
    }
    return true;
  }

  async function score(instructions: string, step: number, toBeat?: Results): Promise<Results> {
    if (tasks.length === 0) return [];
    if (toBeat && (await cannotBeat(instructions, toBeat))) {
      run.emit({ type: "progress", work: tasks.length });
      return toBeat;
    }
    const outcomes = await Promise.all(
      attempts(instructions, tasks).map((attempt) => attempt.finally(() => run.emit({ type: "progress", work: 1 }))),
    );
    if (outcomes.every((outcome) => outcome instanceof CallFailed))
      throw new ModelUnavailable(`Every ${split} task failed. ${outcomes[0]!.message}`);
    const results = outcomes.map((outcome) => (outcome instanceof CallFailed ? undefined : outcome));
    const scored = tasks.flatMap(({ key }, index) =>
      results[index] === undefined ? [] : [[key, results[index]] as const],
    );
    run.emit({ type: "evaluated", split, step, score: summarise(results), byTask: Object.fromEntries(scored) });
    return results;
  }

  async function isPerfect(instructions: string): Promise<boolean> {
    const outcomes: (number | undefined)[] = [];
    for (const index of tasks.keys()) {
      // No further ahead than the slots hold, or the first batch would have to wait behind these.
      const outcome = await attempts(instructions, tasks.slice(index, index + run.settings.concurrency))[0]!;
      if (typeof outcome === "number" && outcome < 1) return false;
      outcomes.push(typeof outcome === "number" ? outcome : undefined);
    }
    return summarise(outcomes).value === 1;
  }

  return { score: (...args) => inBackground(score(...args)), isPerfect };
}
