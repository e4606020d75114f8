// Whether two texts are one rule. A changed negation, command, path or number makes another rule.
import { withoutKeep } from "./content";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const NEGATION = /^(?:not|never|cannot|dont|[a-z]+n't)$/;
/** They narrow or reverse a rule as a negation does. */
const LIMITS = words("no none nor without avoid except unless only instead 不 没 无 勿 别 非 禁");
/** What follows one of these is the point of the rule, as what follows a negation is. */
const RELATIONS = words("before after until than over");
const NUMBERS = words(
  "zero one two three four five six seven eight nine ten twelve twenty hundred thousand once twice half",
);
const FILLERS = words(`a an the and to of in on at for with by it its is are be that this you your we our do does
  always please should must make sure ensure also just then`);
/** Programs that people name without code marks. */
const PROGRAMS = words(`npm npx pnpm yarn bun deno node pip pipx uv poetry conda python pytest ruff mypy tox cargo rustc
  git gh docker podman kubectl helm terraform mvn gradle dotnet cmake ninja bazel jest vitest mocha eslint prettier tsc
  rm mv cp sudo curl wget grep rg sed awk brew apt bash zsh mise rake make go`);
const RUNS_ANOTHER = words("run exec compose");
const OPPOSITES =
  `before/after first/last true/false on/off enable/disable allow/forbid allow/deny add/remove keep/delete
  include/exclude more/less above/below up/down min/max minimum/maximum uppercase/lowercase tabs/spaces single/double`
    .split(/\s+/)
    .map((pair) => pair.split("/") as [string, string]);

const TOKEN =
  /`+|\p{sc=Han}|[-.~/@$]{0,3}(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+(?:[-_./:@='+*]+[\p{L}\p{N}]+)*[/%]?|[<>=|&*]+/gu;
const LOOKS_EXACT = /[\d/_@$=<>|&]|^[-.]|\w\.\w/;
const EMPHASIS = /(?<![\p{L}\p{N}/.*])[*_]{1,3}(?=[\p{L}\p{N}`])|(?<=[\p{L}\p{N}`.!])[*_]{1,3}(?![\p{L}\p{N}/*])/gu;
/** With less of its wording left, a text is another rule. */
const MIN_SHARE_KEPT = 0.8;
const MAX_ADDED_WORDS = 2;

interface Token {
  text: string;
  /** A negation, a command, a path or a number. */
  isFact: boolean;
}

function tokensOf(rule: string): Token[] {
  const plain = withoutKeep(rule)
    .normalize("NFKC")
    .replaceAll("’", "'")
    .replace(/\\(?=\W|_)/g, "")
    .replace(/^\s*```\w+$/gm, "```")
    .replace(EMPHASIS, "");
  const tokens: Token[] = [];
  let [isInCode, isInCommand] = [false, false];
  for (const [raw] of plain.matchAll(TOKEN)) {
    if (raw.startsWith("`")) {
      [isInCode, isInCommand] = [!isInCode, false];
      continue;
    }
    const word = raw.toLowerCase();
    const isCommand: boolean = !FILLERS.has(word) && (isInCommand || PROGRAMS.has(word));
    const isExact = LOOKS_EXACT.test(raw);
    const isName = /.\p{Lu}.*\p{Ll}|\p{Ll}\p{Lu}/u.test(raw);
    isInCommand = PROGRAMS.has(word) || (isInCommand && RUNS_ANOTHER.has(word));
    if (!isInCode && NEGATION.test(word)) tokens.push({ text: "not", isFact: true });
    // `-D` is not `-d`.
    else
      tokens.push({
        text: isExact ? raw : word,
        isFact: isInCode || isExact || isCommand || isName || LIMITS.has(word) || NUMBERS.has(word),
      });
  }
  return tokens;
}

/** One letter added, dropped or changed, or two swapped. Short words and first letters tell too much apart. */
function isTypo(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  if (isSwap || at === 0 || Math.max(a.length, b.length) < 5) return isSwap;
  return [
    [1, 1],
    [0, 1],
    [1, 0],
  ].some(([skipA, skipB]) => a.slice(at + skipA!) === b.slice(at + skipB!));
}

const isAlike = (a: string, b: string): boolean => a === b || isTypo(a, b);

const sharesStem = (a: string, b: string): boolean =>
  isAlike(a, b) || (Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a)));

const isFiller = (word: string): boolean => [...FILLERS].some((filler) => isAlike(word, filler));
const withoutFillers = (side: string[]): string[] => side.filter((word) => !isFiller(word));
const isNegation = (text: string): boolean => text === "not" || LIMITS.has(text);

function swapsOpposites(a: Set<string>, b: Set<string>): boolean {
  const isSwapped = (from: string, to: string): boolean => a.has(from) && !b.has(from) && b.has(to) && !a.has(to);
  const pairs = [...a, ...b].map((word): [string, string] => [
    word,
    word.replace(/^(?:un|dis|non-?|in|a)(?=.{4})/, ""),
  ]);
  return [...OPPOSITES, ...pairs].some(([one, other]) => isSwapped(one, other) || isSwapped(other, one));
}

/** "Tabs, not spaces" has the words of "spaces, not tabs". A negation or a relation must still be about the same word. */
function changesObject(before: string[], after: string[]): boolean {
  const objectsIn = (side: string[], word: string): string[] =>
    side.flatMap((other, index) => (other === word ? (side[index + 1] ?? "") : []));
  return before.some((word, index) => {
    const objects = isNegation(word) || RELATIONS.has(word) ? objectsIn(after, word) : [];
    return objects.length > 0 && !objects.some((object) => sharesStem(object, before[index + 1] ?? ""));
  });
}

/** The facts of each text in order, and its other words. A fact of one text is a fact in both, so code marks are free. */
function compare(a: string, b: string): { facts: string[][]; others: string[][]; isReversed: boolean } {
  const sides = [tokensOf(a), tokensOf(b)];
  const facts = new Set(sides.flat().flatMap(({ text, isFact }) => (isFact ? text : [])));
  const [one, other] = sides.map((tokens) => tokens.map(({ text }) => text)) as [string[], string[]];
  return {
    facts: [one, other].map((side) => side.filter((text) => facts.has(text))),
    others: [one, other].map((side) => side.filter((text) => !facts.has(text))),
    isReversed:
      swapsOpposites(new Set(one), new Set(other)) || changesObject(withoutFillers(one), withoutFillers(other)),
  };
}

/** `after` may add detail, but it has all the facts of `before` and no other negation. */
export function keepsFacts(before: string, after: string): boolean {
  const { facts, isReversed } = compare(before, after);
  const [old, now] = facts as [string[], string[]];
  const negations = (side: string[]): number => side.filter(isNegation).length;
  return !isReversed && old.every((fact) => now.includes(fact)) && negations(old) === negations(now);
}

/** For two texts in one bullet's place: the same facts, and mostly the same words. */
export function isRewording(a: string, b: string): boolean {
  const { facts, others, isReversed } = compare(a, b);
  if (isReversed || facts[0]!.join(" ") !== facts[1]!.join(" ")) return false;
  const [fewer, more] = others.map(withoutFillers).sort((x, y) => x.length - y.length) as [string[], string[]];
  const kept = fewer.filter((word) => more.some((other) => sharesStem(word, other))).length;
  const shared = kept + facts[0]!.length;
  const isExtension = shared > 0 && kept === fewer.length && more.length - kept <= MAX_ADDED_WORDS;
  return isExtension || (2 * shared) / (fewer.length + more.length + 2 * facts[0]!.length) >= MIN_SHARE_KEPT;
}

/** For two texts from anywhere: they differ only in markup, typos and filler words. */
export function saysTheSame(a: string, b: string): boolean {
  const { facts, others, isReversed } = compare(a, b);
  const [one, other] = others.map(withoutFillers) as [string[], string[]];
  return (
    !isReversed &&
    facts[0]!.join(" ") === facts[1]!.join(" ") &&
    one.length + facts[0]!.length > 0 &&
    one.length === other.length &&
    one.every((word, index) => isAlike(word, other[index]!))
  );
}
