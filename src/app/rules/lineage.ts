// Where a bullet came from.
import { heirOf, type ProjectState } from "../project/state";

/** A rule's key, and those of every bullet that was merged into it. */
export const withMerged = ({ fates }: ProjectState, key: string): Set<string> =>
  new Set([key, ...[...fates.keys()].filter((other) => heirOf(fates, other) === key)]);

/** The keys of the rules in the file, and of those that were merged into them. */
export const keysInFile = ({ rules, fates }: ProjectState): string[] => [
  ...rules.known.values(),
  ...[...fates.keys()].filter((key) => rules.bulletOf(heirOf(fates, key))),
];

/** The tasks and conversations that these proposals were learned from. */
export const sourcesBehind = ({ ledger }: ProjectState, keys: Iterable<string>): Set<string> =>
  new Set([...keys].flatMap((key) => ledger.proposals.get(key)?.evidence ?? []).map(({ source }) => source));
