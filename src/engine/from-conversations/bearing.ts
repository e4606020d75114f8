// Which bullets a step may bear on, by their commands, paths and words. The Reflector has the last word.
import { pathsIn } from "../../playbook/references";
import { wordsOf } from "../../playbook/similarity";
import type { Rule } from "../curation/rules";

/** A command or a path that appears whole is worth more than any number of shared words. */
const LITERAL_WORTH = 1;
const MIN_SHARED_WORDS = 2;
const MIN_LITERAL_CHARS = 4;
const FILLER = wordsOf(
  "a an the and or but if of to in on at by for from with as is are be it its this that than then so not no never always " +
    "do don t you your we our any each every all when before after use using only into rather instead should must can please",
);

const termsIn = (text: string): Set<string> =>
  new Set(
    [...wordsOf(text)]
      .filter((word) => !FILLER.has(word))
      .map((word) => word.replace(/(?<=\w{3})(?:ing|ed)$|(?<=\w\w)s$/, "")),
  );

/** A command up to its first placeholder, and any path. */
function literalsIn(rule: string): string[] {
  const spans = [...rule.matchAll(/`([^`<{]+)[^`]*`/g)].flatMap(([, code]) => code!.split(/&&|[;|]/));
  return [...spans, ...pathsIn(rule)]
    .map((text) => text.trim().replace(/\.$/, ""))
    .filter(({ length }) => length >= MIN_LITERAL_CHARS);
}

/** Gives, for a step's text, the rules that it brings up, each with how strongly. */
export function bearingOn(rules: Rule[]): (text: string) => Map<Rule, number> {
  const described = rules.map((rule) => ({ rule, terms: termsIn(rule.content), literals: literalsIn(rule.content) }));
  const byTerm = new Map<string, typeof described>();
  for (const entry of described) for (const term of entry.terms) byTerm.set(term, [...(byTerm.get(term) ?? []), entry]);

  return (text) => {
    const shared = new Map<(typeof described)[number], number>();
    for (const term of termsIn(text))
      for (const entry of byTerm.get(term) ?? []) shared.set(entry, (shared.get(entry) ?? 0) + 1);
    const bearings = new Map<Rule, number>();
    for (const [{ rule, terms, literals }, count] of shared) {
      const isNamed = literals.some((literal) => text.includes(literal));
      // A short rule, such as "Use pnpm, not npm", has no two words that one command would share.
      if (isNamed || count >= Math.min(MIN_SHARED_WORDS, terms.size / 3))
        bearings.set(rule, (isNamed ? LITERAL_WORTH : 0) + count / terms.size);
    }
    return bearings;
  };
}
