// Which version of the draft playbook a run recommends.
import type { DevResult } from "../ports";
import { onSameTasks, type Results } from "../scoring/scores";

/** On fewer dev tasks, a difference between two scores is mostly noise. */
export const MIN_DEV_TASKS = 20;

export interface Checkpoint {
  step: number;
  /** The keys of the proposals that the version held. */
  proposals: string[];
  results: Results;
}

export interface Selection {
  best: Checkpoint;
  standingOf(proposal: string): DevResult;
}

/** Only a strictly better score, on the same tasks, replaces the best. */
export function selectBest(baseline: Results, checkpoints: Checkpoint[]): Selection {
  let best: Checkpoint = { step: 0, proposals: [], results: baseline };
  let compared = false;
  for (const checkpoint of checkpoints) {
    const [{ value: incumbent }, { value: challenger }] = onSameTasks(best.results, checkpoint.results);
    if (incumbent === null || challenger === null) continue;
    compared = true;
    if (challenger > incumbent + 1e-9) best = checkpoint;
  }
  const isValidated = compared && baseline.length >= MIN_DEV_TASKS;
  const held = new Set(best.proposals);
  return {
    best,
    standingOf: (proposal) => (!isValidated ? "unvalidated" : held.has(proposal) ? "recommended" : "no-gain"),
  };
}
