// Running tasks on a harness, and boiling the results down for the evolver.
import { attemptTask, type ScoredAttempt } from "../scoring/attempt";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure, ModelUnavailable } from "../../base/errors";
import { clip } from "../roles/blocks";
import { describeDiagnosis, reflectorPrompt } from "../roles/reflector";
import { summarise, type Score } from "../scoring/scores";
import type { Task } from "../scoring/task";
import type { Rates } from "./attribution";
import { filesWith, type Bounds, type Manifest } from "./edits";

export interface Measurement {
  rates: Rates;
  /** One failed attempt for each task that had any. */
  failures: Map<Task, ScoredAttempt>;
  /** pass@1. */
  score: Score;
}

export type Measure = (edits: Manifest[], tasks: Task[], again?: boolean) => Promise<Measurement>;

/** No harness is run on a task twice, unless fresh attempts are asked for. */
export function createMeasure(run: RunContext, group: "dev" | "test", bounds: Bounds): Measure {
  const known = new Map<string, Promise<ScoredAttempt | CallFailed>>();
  const { successThreshold, rollouts } = run.settings;

  return async (edits, tasks, again = false) => {
    const { [bounds.instructionFile]: instructions = "", ...others } = filesWith(edits, bounds);
    const files = Object.fromEntries(Object.entries(others).map(([path, text]) => [path, text ?? null]));
    const version = digest(instructions, JSON.stringify(Object.entries(files).sort()));
    function attempt(task: Task, rollout: number): Promise<ScoredAttempt | CallFailed> {
      const key = `${group}/${version}/${task.key}/${rollout + (again ? rollouts : 0)}`;
      const start = (): Promise<ScoredAttempt | CallFailed> =>
        attemptTask(run, { key, instructions, files, task, priority: 0 })
          .catch(keepCallFailure)
          .finally(() => run.emit({ type: "progress", work: 1 }));
      return known.get(key) ?? known.set(key, start()).get(key)!;
    }

    const all = await Promise.all(
      tasks.map((task) => Promise.all(Array.from({ length: rollouts }, (_, index) => attempt(task, index + 1)))),
    );
    const [first] = all.flat();
    // With edits in place, an agent that cannot run is those edits' doing.
    if (
      edits.length === 0 &&
      first instanceof CallFailed &&
      all.flat().every((outcome) => outcome instanceof CallFailed)
    )
      throw new ModelUnavailable(`Every attempt failed. ${first.message}`);
    const [rates, failures] = [new Map<Task, number>(), new Map<Task, ScoredAttempt>()];
    for (const [index, task] of tasks.entries()) {
      const ran = all[index]!.flatMap((outcome) => (outcome instanceof CallFailed ? [] : outcome));
      const failed = ran.filter(({ score = 0 }) => score < successThreshold);
      if (ran.length > 0) rates.set(task, 1 - failed.length / ran.length);
      if (failed[0]) failures.set(task, failed[0]);
    }
    return { rates, failures, score: summarise(tasks.map((task) => rates.get(task))) };
  };
}

export const overviewOf = ({ rates }: Measurement): string =>
  [...rates]
    .map(
      ([task, rate]) =>
        `${task.id}: ${rate === 1 ? "passes" : rate === 0 ? "FAILS" : `passes ${Math.round(rate * 100)}% of the time`}. ${clip(task.question, 160)}`,
    )
    .join("\n");

/** A root-cause report for each failed task. */
export async function reportsOn(run: RunContext, iteration: number, { failures }: Measurement): Promise<string> {
  const reports = [...failures].map(async ([task, attempt]) => {
    const review = {
      task,
      attempt: { ...attempt, bulletIds: [] },
      used: [],
      expected: task.target,
      score: attempt.score,
    };
    const diagnosis = await run
      .ask(`dev/report-${iteration}/${task.key}`, reflectorPrompt(review, run.settings.maxEvidenceChars), 1)
      .catch(keepCallFailure);
    return diagnosis instanceof CallFailed ? [] : `Task ${task.id}\n${describeDiagnosis(diagnosis)}`;
  });
  return (await Promise.all(reports)).flat().join("\n\n");
}

export const tracesOf = ({ failures }: Measurement, ids: string[]): string =>
  [...failures]
    .flatMap(([{ id }, { trace, answer, check }]) =>
      ids.includes(id) ? [[`Task ${id}`, trace, answer, check?.output].filter(Boolean).join("\n")] : [],
    )
    .join("\n\n");
