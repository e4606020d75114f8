// Where a bullet came from.
import type { ProjectState } from "../project/state";

/** These keys, and those of every bullet that was merged into them. */
export function withMerged({ writes }: ProjectState, keys: string[]): Set<string> {
  const removals = writes.flatMap(({ removed }) => removed);
  const all = new Set(keys);
  for (const key of all) for (const merged of removals) if (merged.into === key) all.add(merged.key);
  return all;
}

/** The tasks and conversations that these proposals were learned from. */
export const sourcesBehind = ({ ledger }: ProjectState, keys: Iterable<string>): Set<string> =>
  new Set([...keys].flatMap((key) => ledger.proposals.get(key)?.evidence ?? []).map(({ source }) => source));
