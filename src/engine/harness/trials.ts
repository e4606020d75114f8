// Running tasks on a harness, and boiling the results down for the evolver.
import type { ScoredAttempt } from "../scoring/attempt";
import type { RunContext } from "../calls/context";
import type { Split } from "../calls/events";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure } from "../../base/errors";
import { clip } from "../roles/blocks";
import { describeDiagnosis, reflectorPrompt } from "../roles/reflector";
import { assertSomeRan, createMeasure } from "../scoring/measure";
import type { Task } from "../scoring/task";
import type { Rates } from "./attribution";
import { filesWith, type Bounds, type Manifest } from "./edits";

export interface Measurement {
  rates: Rates;
  /** One failed attempt for each task that had any. */
  failures: Map<Task, ScoredAttempt>;
}

export type MeasureEdits = (edits: Manifest[], tasks: Task[], again?: boolean) => Promise<Measurement>;

/** Measures the harness that some edits give, as the share of attempts at each task that pass. */
export function measureEdits(run: RunContext, split: Split, bounds: Bounds): MeasureEdits {
  const { successThreshold, rollouts } = run.settings;
  const onAttempt = (): void => run.emit({ type: "progress", work: 1 });
  const measure = createMeasure(run, { split, repeats: rollouts, keepsAttempts: true, onAttempt });

  return async (edits, tasks, again) => {
    const { [bounds.instructionFile]: instructions = "", ...others } = filesWith(edits, bounds);
    const files = Object.fromEntries(Object.entries(others).map(([path, text]) => [path, text ?? null]));
    const trials = await Promise.all(measure({ instructions, files }, tasks, { again }));
    // With edits in place, an agent that cannot run is those edits' doing.
    if (edits.length === 0) assertSomeRan(trials, "Every attempt failed.");
    const [rates, failures] = [new Map<Task, number>(), new Map<Task, ScoredAttempt>()];
    for (const { task, samples } of trials) {
      const failed = samples.filter(({ score }) => score < successThreshold);
      if (samples.length > 0) rates.set(task, 1 - failed.length / samples.length);
      if (failed[0]?.attempt) failures.set(task, failed[0].attempt);
    }
    return { rates, failures };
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
    const prompt = reflectorPrompt(review, run.settings.maxEvidenceChars);
    const diagnosis = await run
      .ask(`dev/report-${iteration}/${task.key}`, { ...prompt, basis: digest(prompt.user) }, 1)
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
