// Where a bullet came from.
import type { Review } from "../project/state";

/** These keys, and those of every bullet that was merged into them. */
export function withMerged({ writes }: Review, keys: string[]): Set<string> {
  const removals = writes.flatMap(({ removed }) => removed);
  const all = new Set(keys);
  for (const key of all) for (const merged of removals) if (merged.into === key) all.add(merged.key);
  return all;
}

/** The tasks and conversations that these proposals were learned from. */
export const sourcesBehind = ({ state }: Review, keys: Iterable<string>): Set<string> =>
  new Set([...keys].flatMap((key) => state.proposals.get(key)?.evidence ?? []).map(({ source }) => source));
