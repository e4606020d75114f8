import { chance } from "./world";

/** Paired differences for tasks that each pass with a chance of their own, which the rule raises by `effect` on average. */
export function noisyDifferences(seed: unknown, tasks: number, repeats: number, effect: number): number[] {
  return Array.from({ length: tasks }, (_, task) => {
    const base = 0.1 + 0.7 * chance(seed, task);
    const passes = (side: string, rate: number): number =>
      Array.from({ length: repeats }, (_, repeat) => chance(seed, task, side, repeat)).filter((draw) => draw < rate)
        .length;
    return (passes("with", base + effect) - passes("without", base)) / repeats;
  });
}
