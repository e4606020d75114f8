// Merges, retirements and conflicts, and those of them that need no model.
import { sameTextKey } from "../../playbook/content";
import { groupBy } from "../../base/groups";
import { bulletTokens, netScore } from "../../playbook/measure";
import type { Bullet, Counts } from "../../playbook/types";
import { digest } from "../../base/digest";
import { bulletKey } from "../../playbook/keys";

/** Fewer votes than this say little about a bullet. */
const MIN_VOTES_TO_RETIRE = 3;

export interface TidyProposal {
  /** Short enough to type. */
  key: string;
  kind: "merge" | "retire" | "conflict";
  members: { key: string; id: string; content: string }[];
  reason: string;
  /** A merge's new text, or the user's own rule in a conflict. */
  content?: string;
  /** A retirement for room holds while the playbook has more tokens than this. */
  aboveTokens?: number;
}

export const NEEDS_ROOM = "The playbook needs room, and this is among the least useful for its size.";

/** With its rule's key, where the ledger knows the rule. */
export type KeyedBullet = Bullet & { key?: string };

export function tidyProposal(
  kind: TidyProposal["kind"],
  bullets: KeyedBullet[],
  reason: string,
  content?: string,
): TidyProposal {
  const members = bullets.map(({ id, content, key = bulletKey({ id, content }) }) => ({ key, id, content }));
  const identity = [...members.map(({ key }) => key).sort(), kind === "conflict" ? (content ?? "") : ""];
  return { key: `${kind}-${digest(...identity).slice(0, 8)}`, kind, members, reason, content };
}

export function describeTidy({ kind, members }: TidyProposal): string {
  const verb = { merge: "Merge", retire: "Retire", conflict: "Conflict in" }[kind];
  return `${verb} ${members.map(({ id }) => id).join(", ")}: ${members[0]?.content}`;
}

/** Every bullet is in one group, with those that say exactly the same, under their `sameTextKey`. */
export const groupRepeats = (bullets: Bullet[]): Map<string, [Bullet, ...Bullet[]]> =>
  groupBy(bullets, ({ content }) => sameTextKey(content));

/** `text` is a `sameTextKey`, and `saidElsewhere` maps those to who says them. */
export function retirementReason(
  { helpful, harmful }: Counts,
  text: string,
  saidElsewhere: Map<string, string>,
): string | undefined {
  if (harmful > helpful && helpful + harmful >= MIN_VOTES_TO_RETIRE)
    return `It has ${harmful} harmful votes against ${helpful} helpful.`;
  const sayer = saidElsewhere.get(text);
  return sayer && `${sayer} already says this.`;
}

/** The least useful for their size, until `tokens` are saved. A bullet with no votes counts as slightly useful. */
export function leastUseful(bullets: Bullet[], tokens: number): Bullet[] {
  const worth = (bullet: Bullet): number => (netScore(bullet) + 0.5) / bulletTokens(bullet);
  let left = tokens;
  return bullets
    .map((bullet) => ({ bullet, worth: worth(bullet) }))
    .sort((a, b) => a.worth - b.worth)
    .flatMap(({ bullet }) => {
      if (left <= 0) return [];
      left -= bulletTokens(bullet);
      return [bullet];
    });
}
