// What becomes of the counts of an imported bullet that the playbook has already.
import { groupBy } from "../../base/groups";
import type { DraftPlaybook, Vote } from "../../engine/ports";
import { sameTextKey } from "../../playbook/content";
import { sumCounts } from "../../playbook/measure";
import type { Counts } from "../../playbook/types";

/** Each vote is a record, and a file can name any count. */
const MAX_IMPORTED_VOTES = 10_000;

export interface Repeat extends Counts {
  content: string;
}

/**
 * The votes that raise each repeated bullet or proposal to the imported counts. The two may be of the same experience,
 * as in an export of this very playbook, so they are never added up.
 */
export function votesForRepeats(
  imported: Repeat[],
  { playbook, pending, find }: DraftPlaybook,
  label: string,
): { votes: Vote[]; repeats: number; tooMany: number } {
  const known = new Map([...playbook.bullets.flatMap(({ id }) => find(id) ?? []), ...pending].map((b) => [b.key, b]));
  const twins = groupBy([...known.values()], ({ content }) => sameTextKey(content));
  const result = { votes: [] as Vote[], repeats: 0, tooMany: 0 };
  for (const repeat of imported) {
    const group = twins.get(sameTextKey(repeat.content));
    if (!group) continue;
    const have = sumCounts(group);
    const lacking = (tag: Vote["tag"]): number => Math.max(0, repeat[tag] - have[tag]);
    if (result.votes.length + lacking("helpful") + lacking("harmful") > MAX_IMPORTED_VOTES) {
      result.tooMany++;
      continue;
    }
    result.repeats++;
    for (const tag of ["helpful", "harmful"] as const)
      for (let count = have[tag] + 1; count <= repeat[tag]; count++)
        result.votes.push({ bullet: group[0].key, source: `import/${count}`, label, tag });
  }
  return result;
}
