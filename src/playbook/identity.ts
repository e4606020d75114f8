// A rule's identity, defined once. Its words decide, and its id only breaks ties.
import { groupBy } from "../base/groups";
import { isRewording, saysTheSame } from "./wording";

export interface Wording {
  id: string;
  content: string;
}

const EDGE_CHARS = 12;
/** Comparing words is slow, and a large import has thousands of texts that share an edge with another. */
const MAX_COMPARED = 200;

/** A hash of the first or last letters and digits. It runs on every bullet after each edit, so it makes no strings. */
function edgeOf(text: string, step: 1 | -1): number {
  let hash = 0;
  for (
    let at = step > 0 ? 0 : text.length - 1, taken = 0;
    taken < EDGE_CHARS && at >= 0 && at < text.length;
    at += step
  ) {
    const [code, lower] = [text.charCodeAt(at), text.charCodeAt(at) | 32];
    if (code < 128 && !(lower >= 97 && lower <= 122) && !(code >= 48 && code <= 57)) continue;
    hash = (hash * 31 + lower) & 0x3fffffff;
    taken++;
  }
  return hash;
}

interface Pass {
  /** Only wordings that share this are compared. */
  by: (wording: Wording) => string | number;
  test: (a: string, b: string) => boolean;
  /** How many comparisons it may make in all. */
  limit?: number;
}

interface Options<Known> {
  /** Wordings that give the same value are one rule, which is found once at most. */
  ruleOf?: (wording: Known) => unknown;
  /** Whether the line under its id may be its own. Two branches give one id to different rules, which can be much alike. */
  mayBeReworded?: (wording: Known) => boolean;
  /** The rule that a text is on record as, where wordings are matched with no ledger of their own. */
  recordedRule?: (content: string) => string | undefined;
}

/** The surest first, so that a rule is never taken for the one that has its old id. */
const PASSES: Pass[] = [
  { by: ({ id }) => id, test: (a, b) => a === b },
  { by: ({ content }) => content, test: () => true },
  { by: ({ id }) => id, test: saysTheSame },
  { by: ({ content }) => edgeOf(content, 1), test: saysTheSame, limit: MAX_COMPARED },
  { by: ({ content }) => edgeOf(content, -1), test: saysTheSame, limit: MAX_COMPARED },
];
const REWORDED: Pass = { by: ({ id }) => id, test: isRewording };

/** Finds each known rule among `bullets`. */
export function findRules<Known extends Wording, Found extends Wording>(
  known: readonly Known[],
  bullets: readonly Found[],
  { ruleOf = (wording) => wording, mayBeReworded = () => false, recordedRule }: Options<Known> = {},
): Map<Known, Found> {
  const pairs = new Map<Known, Found>();
  const taken = new Set<unknown>();
  let [wanted, free] = [known, bullets];
  const byRecord: Pass[] = recordedRule
    ? [{ by: ({ content }) => recordedRule(content) ?? content, test: () => true }]
    : [];
  for (const pass of [...PASSES, ...byRecord, REWORDED]) {
    const { by, test, limit = Infinity } = pass;
    if (pass === REWORDED) wanted = wanted.filter(mayBeReworded);
    if (wanted.length === 0 || free.length === 0) break;
    const sought = new Set(wanted.map(by));
    const groups = groupBy(
      free.filter((bullet) => sought.has(by(bullet))),
      by,
    );
    const paired = new Set<Found>();
    let compared = 0;
    for (const wording of wanted) {
      const options = taken.has(ruleOf(wording)) ? undefined : groups.get(by(wording));
      if (!options || compared + options.length > limit) continue;
      compared += options.length;
      const index = options.findIndex(({ content }) => test(wording.content, content));
      if (index === -1) continue;
      const [bullet] = options.splice(index, 1);
      pairs.set(wording, bullet!);
      paired.add(bullet!);
      taken.add(ruleOf(wording));
    }
    wanted = wanted.filter((wording) => !taken.has(ruleOf(wording)));
    if (paired.size > 0) free = free.filter((bullet) => !paired.has(bullet));
  }
  return pairs;
}
