const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, "gu");

/** Lower-case words. Scripts that are written without spaces give overlapping pairs of characters. */
export function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  for (const [word, unspaced] of text.toLowerCase().matchAll(WORD)) {
    if (!unspaced || word.length === 1) words.add(word);
    else for (let index = 1; index < word.length; index++) words.add(word.slice(index - 1, index + 1));
  }
  return words;
}

/** Dice's coefficient, from 0 to 1. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}

/** The items whose words overlap most with the text's; several on a tie, and none below `minimum`. */
export function closest<T>(text: string, items: readonly T[], textOf: (item: T) => string, minimum = 0): T[] {
  const words = wordsOf(text);
  const overlaps = items.map((item) => overlap(words, wordsOf(textOf(item))));
  const best = overlaps.reduce((a, b) => Math.max(a, b), minimum);
  return items.filter((_, index) => overlaps[index] === best);
}
