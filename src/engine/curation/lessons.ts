// Sorting evidence for the Curator.
import { sameTextKey } from "../../playbook/content";
import { groupBy } from "../../base/groups";
import { overlap, wordsOf } from "../../playbook/similarity";
import { isOwnWords } from "../from-conversations/episode";
import type { Evidence } from "../ports";
import { onceForEach } from "../../base/recent";

/** Evidence that comes to one conclusion. The first piece speaks for it. */
export type EvidenceGroup = [Evidence, ...Evidence[]];

export function groupByInsight(evidence: Evidence[]): EvidenceGroup[] {
  const ownWordsFirst = evidence.toSorted((a, b) => Number(isOwnWords(b.quote)) - Number(isOwnWords(a.quote)));
  return [...groupBy(ownWordsFirst, ({ insight }) => sameTextKey(insight)).values()];
}

const wordsIn = onceForEach(([first]: EvidenceGroup) => wordsOf(first.insight));

/** By how close each comes to any of `others`. */
function alikeFirst(lessons: EvidenceGroup[], others: EvidenceGroup[]): EvidenceGroup[] {
  return lessons
    .map((lesson) => ({ lesson, alike: Math.max(...others.map((other) => overlap(wordsIn(lesson), wordsIn(other)))) }))
    .sort((a, b) => b.alike - a.alike)
    .map(({ lesson }) => lesson);
}

/** Alike lessons share a call, so that two calls do not each write the same rule in their own words. */
export function groupAlike(lessons: EvidenceGroup[], size: number): EvidenceGroup[][] {
  const groups: EvidenceGroup[][] = [];
  for (let left = lessons; left[0];) {
    const group = alikeFirst(left, [left[0]]).slice(0, size);
    groups.push(group);
    left = left.filter((lesson) => !group.includes(lesson));
  }
  return groups;
}
