// Summing up and comparing the results of a set of tasks.

/** One score for each task, in order; undefined where the calls failed. */
export type Results = (number | undefined)[];

export interface Score {
  /** The mean over the scored tasks, or null when too many failed for it to stand for the set. */
  value: number | null;
  scored: number;
  errored: number;
}

const MIN_COVERAGE = 0.9;

export function summarise(results: Results): Score {
  const scores = results.filter((score) => score !== undefined);
  const isSound = scores.length > 0 && scores.length >= MIN_COVERAGE * results.length;
  return {
    value: isSound ? scores.reduce((sum, score) => sum + score, 0) / scores.length : null,
    scored: scores.length,
    errored: results.length - scores.length,
  };
}

/** Both scores over the tasks that both cover. */
export function onSameTasks(a: Results, b: Results): [Score, Score] {
  const masked = (results: Results, other: Results): Score =>
    summarise(results.map((score, index) => (other[index] === undefined ? undefined : score)));
  return [masked(a, b), masked(b, a)];
}
