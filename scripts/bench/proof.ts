// How often a proof gives a verdict, in seeded simulations with noisy outcomes.
import { effectOf } from "../../src/engine/scoring/statistics";
import { noisyDifferences } from "../simulator/noisy-tasks";
import { round, type Row } from "./support";

const TRIALS = 1000;
const REPEATS = 3;

export function proof(): Promise<Row[]> {
  const rows = [10, 30, 100, 200, 400].map((tasks) => {
    const trials = (effect: number): ReturnType<typeof effectOf>[] =>
      Array.from({ length: TRIALS }, (_, seed) => effectOf(noisyDifferences(seed, tasks, REPEATS, effect)));
    const share = (hits: unknown[]): string => `${round((100 * hits.length) / TRIALS, 1)}%`;
    const real = trials(0.1);
    return {
      tasks,
      falseVerdicts: share(trials(0).filter(({ verdict }) => verdict !== "inconclusive")),
      powerFor10Points: share(real.filter(({ verdict }) => verdict === "helps")),
      intervalCovers: share(real.filter(({ interval: [low, high] }) => low <= 0.1 && 0.1 <= high)),
    };
  });
  return Promise.resolve(rows);
}
