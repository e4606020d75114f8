// The same tasks with a rule and without it.
import { attemptTask, type ScoredAttempt } from "./attempt";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure, ModelUnavailable } from "../../base/errors";
import { announce } from "./evaluate";
import { summarise } from "./scores";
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

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export async function prove(run: RunContext, tasks: Task[], texts: { without: string; with: string }): Promise<Proof> {
  const { repeats } = run.settings;
  run.emit({ type: "planned", steps: 0, work: 2 * repeats * tasks.length });
  await announce(run, "test", tasks);
  let failure: CallFailed | undefined;

  async function attempts(side: keyof typeof texts, task: Task, priority: number): Promise<ScoredAttempt[]> {
    const instructions = texts[side];
    const all = Array.from({ length: repeats }, async (_, repeat) => {
      const key = `test/${side}-${versions[side]}/${task.key}/${repeat + 1}`;
      // Repeats at temperature 0 would only copy the first.
      const outcome = await attemptTask(run, { key, instructions, task, priority, sampled: repeat > 0 }).catch(
        keepCallFailure,
      );
      run.emit({ type: "progress", work: 1 });
      if (outcome instanceof CallFailed) failure = outcome;
      return outcome instanceof CallFailed ? [] : [outcome];
    });
    return (await Promise.all(all)).flat();
  }

  const versions = { without: digest(texts.without), with: digest(texts.with) };
  // A task's two sides run together, so that a provider's drift falls on both.
  const results = await Promise.all(
    tasks.map((task, index) => Promise.all([attempts("without", task, -index), attempts("with", task, -index)])),
  );
  const pairs = results.flatMap((sides, index) => {
    if (sides.some(({ length }) => length === 0)) return [];
    const meansOf = (pick: (attempt: ScoredAttempt) => number | undefined): [number, number] =>
      sides.map((side) => mean(side.map((attempt) => pick(attempt) ?? 0))) as [number, number];
    const [scores, tokens] = [meansOf(({ score }) => score), meansOf(({ tokens }) => tokens)];
    return [{ task: tasks[index]!, scores, difference: scores[1] - scores[0], extraTokens: tokens[1] - tokens[0] }];
  });
  if (pairs.length === 0) throw new ModelUnavailable(`No task could be run both ways. ${failure?.message}`);

  const errored = tasks.length - pairs.length;
  for (const step of [0, 1] as const) {
    const score = summarise([...pairs.map(({ scores }) => scores[step]), ...Array<undefined>(errored).fill(undefined)]);
    run.emit({
      type: "evaluated",
      split: "test",
      step,
      score,
      byTask: Object.fromEntries(pairs.map(({ task, scores }) => [task.key, scores[step]])),
    });
  }
  const idsWhere = (sign: number): string[] =>
    pairs.filter(({ difference }) => difference * sign > 1e-9).map(({ task }) => task.id);
  const extraTokens = Math.round(mean(pairs.map(({ extraTokens }) => extraTokens)));
  return {
    ...effectOf(pairs.map(({ difference }) => difference)),
    tasks: pairs.length,
    errored,
    fixed: idsWhere(1),
    broken: idsWhere(-1),
    extraTokens,
  };
}
