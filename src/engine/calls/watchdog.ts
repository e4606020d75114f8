import { ModelUnavailable, type CallFailed } from "../../base/errors";

const MAX_FAILURES_IN_A_ROW = 12;

export interface Watchdog {
  /** One entry for each piece of work, in order: its failure, or undefined. */
  note(outcomes: (CallFailed | undefined)[]): void;
  finish(): void;
}

/** Odd failures are only reported. This ends a run in which nothing gets through. `work` names one piece. */
export function createWatchdog(work: string): Watchdog {
  let streak: CallFailed[] = [];
  let succeeded = false;
  function giveUp(): never {
    const what = streak.length === 1 ? `The ${work} failed` : `${streak.length} ${work}s failed in a row`;
    throw new ModelUnavailable(`${what}. ${streak.at(-1)!.message}`);
  }
  return {
    note(outcomes) {
      for (const failure of outcomes) streak = failure ? [...streak, failure] : [];
      succeeded ||= outcomes.includes(undefined);
      if (streak.length >= MAX_FAILURES_IN_A_ROW) giveUp();
    },
    finish() {
      if (streak.length > 0 && !succeeded) giveUp();
    },
  };
}
