import { attemptTask } from "./attempt";
import { inBackground, type RunContext } from "./context";
import { digest } from "./digest";
import { CallFailed, keepCallFailure, ModelUnavailable } from "./errors";
import type { Split } from "./events";
import { clip } from "./roles/blocks";
import { summarise, type Results } from "./scores";
import type { Task } from "./task";

/** Scoring fills the slots that learning leaves free. */
const PRIORITY = Number.MIN_SAFE_INTEGER;

export type Evaluate = (instructions: string, step: number) => Promise<Results>;

export function announce(run: RunContext, group: string, tasks: Task[]): void {
  const subjects = tasks.map(({ key, id, question }) => ({ key, label: id, group, text: clip(question, 200) }));
  if (tasks.length > 0) run.emit({ type: "subjects", subjects });
}

/** Scores texts on one set of tasks, each text once. Nothing from here reaches the Reflector or the Curator. */
export function createEvaluator(run: RunContext, split: Split, tasks: Task[]): Evaluate {
  const known = new Map<string, Promise<Results>>();

  announce(run, split, tasks);

  async function scoreAll(version: string, instructions: string): Promise<Results> {
    const outcomes = await Promise.all(
      tasks.map(async (task) => {
        const key = `${split}/${version}/${task.key}`;
        const outcome = await attemptTask(run, { key, instructions, task, priority: PRIORITY }).catch(keepCallFailure);
        run.emit({ type: "progress", work: 1 });
        return outcome;
      }),
    );
    if (outcomes[0] && outcomes.every((outcome) => outcome instanceof CallFailed)) {
      throw new ModelUnavailable(`Every ${split} task failed. ${outcomes[0].message}`);
    }
    return outcomes.map((outcome) => (outcome instanceof CallFailed ? undefined : outcome.score));
  }

  async function evaluate(instructions: string, step: number): Promise<Results> {
    if (tasks.length === 0) return [];
    const version = digest(instructions);
    if (known.has(version)) run.emit({ type: "progress", work: tasks.length });
    else known.set(version, scoreAll(version, instructions));
    const results = await known.get(version)!;
    const scored = tasks.flatMap(({ key }, index) =>
      results[index] === undefined ? [] : [[key, results[index]] as const],
    );
    run.emit({ type: "evaluated", split, step, score: summarise(results), byTask: Object.fromEntries(scored) });
    return results;
  }

  return (instructions, step) => inBackground(evaluate(instructions, step));
}
