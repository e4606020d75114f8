// Whether paired differences, one for each task, show an effect.

const ALPHA = 0.05;
/** With five tasks, even five wins have a two-sided p of 1/16. */
export const MIN_TASKS = 6;
/** Differences are counted in sixtieths, which is exact for up to six repeats of a pass or a fail. */
const UNITS = 60;
const EXACT_UP_TO = 200;
const Z = 1.959964;

export type Verdict = "helps" | "hurts" | "inconclusive";

export interface Effect {
  verdict: Verdict;
  effect: number;
  interval: [number, number];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The sign-flip test: if the rule does nothing, each task's difference is as likely to have the other sign. */
function isSignificant(differences: number[]): boolean {
  const units = differences
    .map((difference) => Math.sign(difference) * Math.round(Math.abs(difference) * UNITS))
    .filter(Boolean);
  const observed = Math.abs(sum(units));
  const continuityCorrection = units.reduce((least, unit) => Math.min(least, Math.abs(unit)), UNITS);
  if (units.length > EXACT_UP_TO)
    return observed - continuityCorrection > Z * Math.sqrt(sum(units.map((unit) => unit ** 2)));

  const total = sum(units.map(Math.abs));
  // The chance of each sum of the positive ones.
  const chances = new Float64Array(total + 1).fill(1, 0, 1);
  for (const size of units.map(Math.abs)) {
    for (let at = total; at >= 0; at--) chances[at] = (chances[at]! + (at >= size ? chances[at - size]! : 0)) / 2;
  }
  return sum([...chances].filter((_, positive) => Math.abs(2 * positive - total) >= observed)) <= ALPHA;
}

/** Student's 97.5% point, by the Cornish-Fisher expansion. */
const criticalT = (degrees: number): number =>
  Z + (Z ** 3 + Z) / (4 * degrees) + (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / (96 * degrees ** 2);

/** A t interval with one win and one loss added, so that tasks that all agree do not give an interval of no width. */
function intervalOf(differences: number[]): [number, number] {
  const padded = [...differences, 1, -1];
  const mean = sum(padded) / padded.length;
  const error = Math.sqrt(sum(padded.map((value) => (value - mean) ** 2)) / (padded.length - 1) / padded.length);
  const margin = criticalT(padded.length - 1) * error;
  return [Math.max(-1, mean - margin), Math.min(1, mean + margin)];
}

/** A verdict needs both the test and the interval. Without one, the interval is widened to reach zero. */
export function effectOf(differences: number[]): Effect {
  const effect = sum(differences) / (differences.length || 1);
  const [low, high] = intervalOf(differences);
  if ((low > 0 || high < 0) && isSignificant(differences))
    return { verdict: low > 0 ? "helps" : "hurts", effect, interval: [Math.min(low, effect), Math.max(high, effect)] };
  return { verdict: "inconclusive", effect, interval: [Math.min(low, effect, 0), Math.max(high, effect, 0)] };
}
