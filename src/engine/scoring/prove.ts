// The same tasks with a rule and without it.
import { ModelUnavailable } from "../../base/errors";
import type { RunContext } from "../calls/context";
import { announce, createMeasure, meanOf, publish, type Sample, type Trial } from "./measure";
import type { Task } from "./task";
import { effectOf, type Effect } from "./statistics";

export interface Proof extends Effect {
  tasks: number;
  /** Tasks left out because all the attempts on one side failed. */
  errored: number;
  /** The ids of tasks that scored higher, and lower, with the rule. */
  fixed: string[];
  broken: string[];
  /** For each attempt. */
  extraTokens: number;
}

const SIDES = ["without", "with"] as const;

const ranBothWays = (pair: Trial[]): boolean => pair.every(({ samples }) => samples.length > 0);

const gainOf = ([before, after]: Trial[], figure?: (sample: Sample) => number): number =>
  meanOf(after!, figure)! - meanOf(before!, figure)!;

export async function prove(run: RunContext, tasks: Task[], texts: { without: string; with: string }): Promise<Proof> {
  const { repeats } = run.settings;
  run.emit({ type: "planned", steps: 0, work: SIDES.length * repeats * tasks.length });
  await announce(run, "test", tasks);
  const onAttempt = (): void => run.emit({ type: "progress", work: 1 });
  const measure = createMeasure(run, { split: "test", repeats, onAttempt });

  // A task's two sides run together, so that a provider's drift falls on both.
  const all = await Promise.all(
    tasks.map((task, index) =>
      Promise.all(SIDES.flatMap((side) => measure({ side, instructions: texts[side] }, [task], { priority: -index }))),
    ),
  );
  const pairs = all.filter(ranBothWays);
  if (pairs.length === 0) {
    const cause = all.flat().find(({ failure }) => failure)?.failure;
    throw new ModelUnavailable(`No task could be run both ways. ${cause?.message}`);
  }

  for (const step of SIDES.keys()) {
    const results = all.map((pair) => (ranBothWays(pair) ? meanOf(pair[step]!) : undefined));
    publish(run, "test", step, tasks, results);
  }
  const idsWhere = (sign: number): string[] =>
    pairs.filter((pair) => gainOf(pair) * sign > 1e-9).map(([trial]) => trial!.task.id);
  const extraTokens = pairs.reduce((sum, pair) => sum + gainOf(pair, ({ tokens }) => tokens), 0);
  return {
    ...effectOf(pairs.map((pair) => gainOf(pair))),
    tasks: pairs.length,
    errored: tasks.length - pairs.length,
    fixed: idsWhere(1),
    broken: idsWhere(-1),
    extraTokens: Math.round(extraTokens / pairs.length),
  };
}
