// A rule's identity, defined once. Its words decide, and its id only breaks ties.
import { groupBy } from "../base/groups";
import { isRewording, saysTheSame } from "./wording";

export interface Wording {
  id: string;
  content: string;
}

const EDGE_CHARS = 12;
/** Where more texts than this share an edge, comparing them all would take quadratic time. */
const MAX_COMPARED = 12;

const lettersIn = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
const openingOf = ({ content }: Wording): string => lettersIn(content.slice(0, 2 * EDGE_CHARS)).slice(0, EDGE_CHARS);
const endingOf = ({ content }: Wording): string => lettersIn(content.slice(-2 * EDGE_CHARS)).slice(-EDGE_CHARS);

interface Pass {
  /** Only wordings that share this are compared. */
  by: (wording: Wording) => string;
  test: (a: string, b: string) => boolean;
  limit?: number;
}

interface Options<Known> {
  /** Wordings that give the same value are one rule, which is found once at most. */
  ruleOf?: (wording: Known) => unknown;
  /** Whether the line under its id may be its own. Two branches give one id to different rules, which can be much alike. */
  mayBeReworded?: (wording: Known) => boolean;
}

/** The surest first, so that a rule is never taken for the one that has its old id. */
const PASSES: Pass[] = [
  { by: ({ id }) => id, test: (a, b) => a === b },
  { by: ({ content }) => content, test: () => true },
  { by: ({ id }) => id, test: saysTheSame },
  { by: openingOf, test: saysTheSame, limit: MAX_COMPARED },
  { by: endingOf, test: saysTheSame, limit: MAX_COMPARED },
];
const REWORDED: Pass = { by: ({ id }) => id, test: isRewording };

/** Finds each known rule among `bullets`. */
export function findRules<Known extends Wording, Found extends Wording>(
  known: readonly Known[],
  bullets: readonly Found[],
  { ruleOf = (wording) => wording, mayBeReworded = () => false }: Options<Known> = {},
): Map<Known, Found> {
  const pairs = new Map<Known, Found>();
  const taken = new Set<unknown>();
  let [wanted, free] = [known, bullets];
  for (const pass of [...PASSES, REWORDED]) {
    const { by, test, limit = Infinity } = pass;
    if (pass === REWORDED) wanted = wanted.filter(mayBeReworded);
    if (wanted.length === 0 || free.length === 0) break;
    const groups = groupBy(free, by);
    const paired = new Set<Found>();
    for (const wording of wanted) {
      const options = taken.has(ruleOf(wording)) ? undefined : groups.get(by(wording));
      if (!options || options.length > limit) continue;
      const index = options.findIndex(({ content }) => test(wording.content, content));
      if (index === -1) continue;
      const [bullet] = options.splice(index, 1);
      pairs.set(wording, bullet!);
      paired.add(bullet!);
      taken.add(ruleOf(wording));
    }
    wanted = wanted.filter((wording) => !taken.has(ruleOf(wording)));
    free = free.filter((bullet) => !paired.has(bullet));
  }
  return pairs;
}
