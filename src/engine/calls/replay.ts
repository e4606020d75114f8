// What a resumed run may use again.
import type { Usage } from "../ports";

/**
 * A reply or a memo from an earlier sitting. Its key names its place in the run, and its basis is a digest of what it
 * rests on, such as a task's target. The playbook is in neither, since it grows as the run goes on.
 */
export interface Journalled {
  value: unknown;
  basis?: string;
  usage?: Usage;
}

/** An entry with no basis rests on its key alone. */
export const stillValid = (entries: Journalled[] = [], basis?: string): Journalled | undefined =>
  entries.findLast((entry) => entry.basis === undefined || entry.basis === basis);
