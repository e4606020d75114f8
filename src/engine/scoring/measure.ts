// Running tasks on one variant of the instructions. Evaluations, proofs and harness runs all measure through here.
import { inBackground } from "../../base/background";
import { digest, promptDigest } from "../../base/digest";
import { CallFailed, keepCallFailure, ModelUnavailable } from "../../base/errors";
import { createPacer } from "../../base/pacing";
import type { RunContext } from "../calls/context";
import type { Split } from "../calls/events";
import type { AgentJob } from "../ports";
import { clip } from "../roles/blocks";
import { attemptTask, type ScoredAttempt } from "./attempt";
import { summarise, type Results } from "./scores";
import type { Task } from "./task";

const SUBJECTS_PER_EVENT = 1000;

export interface Variant extends Pick<AgentJob, "instructions" | "files"> {
  /** Names one side of a comparison in the run's report. */
  side?: string;
}

export interface Method {
  split: Split;
  /** Attempts at each task. Unset, there is one. */
  repeats?: number;
  /** Keeps each attempt's answer and trace, which for a large set would fill the memory. */
  keepsAttempts?: boolean;
  /** Hears of each attempt that ends, but not of one that is used again. */
  onAttempt?(): void;
}

export interface Sample {
  score: number;
  tokens: number;
  attempt?: ScoredAttempt;
}

/** One task on one variant. An attempt whose calls failed gives no sample, which is not a score of 0. */
export interface Trial {
  task: Task;
  samples: Sample[];
  failure?: CallFailed;
}

/**
 * Starts every task at once, and gives their trials in order. No variant is run on a task twice, unless `again` asks
 * for a second set of attempts.
 */
export type Measure = (
  variant: Variant,
  tasks: Task[],
  options?: { priority?: number; again?: boolean },
) => Promise<Trial>[];

export function createMeasure(run: RunContext, { split, repeats, keepsAttempts, onAttempt }: Method): Measure {
  const known = new Map<string, Promise<Trial>>();

  function sampleOf(attempt: ScoredAttempt): Sample {
    return { score: attempt.score ?? 0, tokens: attempt.tokens ?? 0, attempt: keepsAttempts ? attempt : undefined };
  }

  return (variant, tasks, { priority = 0, again = false } = {}) => {
    const { instructions, files } = variant;
    const path = `${split}/${nameOf(variant)}`;

    function attempt(task: Task, index: number): Promise<Sample | CallFailed> {
      const repeat = repeats === undefined ? "" : `/${index + 1 + (again ? repeats : 0)}`;
      // Repeats at temperature 0 would only copy the first.
      const sampled = again || index > 0;
      return attemptTask(run, { key: `${path}/${task.key}${repeat}`, instructions, files, task, priority, sampled })
        .then(sampleOf, keepCallFailure)
        .finally(onAttempt);
    }

    async function tryTask(task: Task): Promise<Trial> {
      const outcomes = await Promise.all(Array.from({ length: repeats ?? 1 }, (_, index) => attempt(task, index)));
      return {
        task,
        samples: outcomes.flatMap((outcome) => (outcome instanceof CallFailed ? [] : outcome)),
        failure: outcomes.find((outcome) => outcome instanceof CallFailed),
      };
    }

    return tasks.map((task) => {
      // Two tasks can share a question and differ in their targets.
      const identity = JSON.stringify([path, task.key, task.target, task.scorer, again]);
      return known.get(identity) ?? known.set(identity, inBackground(tryTask(task))).get(identity)!;
    });
  };
}

function nameOf({ side, instructions, files }: Variant): string {
  const version = files
    ? digest(instructions, JSON.stringify(Object.entries(files).sort()))
    : promptDigest(instructions);
  return side ? `${side}-${version}` : version;
}

/** Undefined for a trial with no sample. */
export const meanOf = ({ samples }: Trial, figure = ({ score }: Sample): number => score): number | undefined =>
  samples.length > 0 ? samples.reduce((sum, sample) => sum + figure(sample), 0) / samples.length : undefined;

/** Ends the run, with `problem` and its cause, if there were trials and none gave a sample. */
export function assertSomeRan(trials: Trial[], problem: string): void {
  if (trials[0] && trials.every(({ samples }) => samples.length === 0))
    throw new ModelUnavailable(`${problem} ${trials[0].failure?.message}`);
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

/** Gives the sidebar and the run's report the results of one version. */
export function publish(run: RunContext, split: Split, step: number, tasks: Task[], results: Results): void {
  const scored = tasks.flatMap(({ key }, index) =>
    results[index] === undefined ? [] : [[key, results[index]] as const],
  );
  run.emit({ type: "evaluated", split, step, score: summarise(results), byTask: Object.fromEntries(scored) });
}
