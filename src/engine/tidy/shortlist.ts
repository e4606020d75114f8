// Which texts are alike enough to be worth a model's look.
import { wordsOf } from "../../playbook/similarity";
import { createPacer } from "../../base/pacing";

export const WORD_OVERLAP_THRESHOLD = 0.25;
/** Keeps the work linear when thousands of texts are all alike. */
const MAX_PAIRS_PER_TEXT = 8;
const MAX_GROUP = 10;
const BLOCK = 16;

/** Indexes into the texts. */
export interface Pair {
  a: number;
  b: number;
  similarity: number;
}

const bestOf = (pairs: Pair[]): Pair[] =>
  pairs.sort((x, y) => y.similarity - x.similarity).slice(0, MAX_PAIRS_PER_TEXT);

/**
 * Exact. Between unit vectors, cosine = 1 − distance² / 2, and the distance only grows as dimensions are added, so most
 * pairs are ruled out after a few of them.
 */
export async function pairsByCosine(vectors: Float32Array[], threshold: number, signal?: AbortSignal): Promise<Pair[]> {
  const pace = createPacer(signal);
  const width = Math.ceil((vectors[0]?.length ?? 0) / BLOCK) * BLOCK;
  const matrix = new Float32Array(vectors.length * width);
  const pairs: Pair[] = [];
  for (const [a, vector] of vectors.entries()) {
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
    matrix.set(
      vector.map((value) => value / length),
      a * width,
    );
    pairs.push(...bestOf(closeRows(matrix, width, a, 2 * (1 - threshold))));
    await pace();
  }
  return pairs;
}

function closeRows(matrix: Float32Array, width: number, a: number, limit: number): Pair[] {
  const found: Pair[] = [];
  for (let b = 0; b < a; b++) {
    let distance = 0;
    for (let i = a * width, j = b * width, end = i + width; i < end && distance <= limit;) {
      for (const blockEnd = i + BLOCK; i < blockEnd; i += 4, j += 4) {
        const d0 = matrix[i]! - matrix[j]!;
        const d1 = matrix[i + 1]! - matrix[j + 1]!;
        const d2 = matrix[i + 2]! - matrix[j + 2]!;
        const d3 = matrix[i + 3]! - matrix[j + 3]!;
        distance += d0 * d0 + d1 * d1 + (d2 * d2 + d3 * d3);
      }
    }
    if (distance <= limit) found.push({ a, b, similarity: 1 - distance / 2 });
  }
  return found;
}

/** Cosine over words, with rare words weighing more. */
export async function pairsByWords(
  texts: string[],
  threshold = WORD_OVERLAP_THRESHOLD,
  signal?: AbortSignal,
): Promise<Pair[]> {
  const pace = createPacer(signal);
  const postings = new Map<string, number[]>();
  const lists: number[][][] = [];
  for (const [index, text] of texts.entries()) {
    lists.push([...wordsOf(text)].map((word) => postings.get(word) ?? postings.set(word, []).get(word)!));
    for (const list of lists[index]!) list.push(index);
    await pace();
  }
  const weightOf = (list: number[]): number => Math.log(1 + texts.length / list.length) ** 2;
  const norms = lists.map((words) => Math.sqrt(words.reduce((sum, list) => sum + weightOf(list), 0)));
  const shared = new Float32Array(texts.length);
  const pairs: Pair[] = [];
  for (const [a, words] of lists.entries()) {
    shared.fill(0, 0, a);
    for (const list of words) {
      const weight = weightOf(list);
      for (let at = 0; list[at]! < a; at++) shared[list[at]!]! += weight;
    }
    const found: Pair[] = [];
    for (let b = 0; b < a; b++) {
      const similarity = shared[b]! / (norms[a]! * norms[b]!);
      if (similarity >= threshold) found.push({ a, b, similarity });
    }
    pairs.push(...bestOf(found));
    await pace();
  }
  return pairs;
}

/** Joins the closest pairs first, into groups small enough to be read closely. */
export function groupPairs(pairs: Pair[]): number[][] {
  const groups = new Map<number, number[]>();
  for (const { a, b } of pairs.toSorted((x, y) => y.similarity - x.similarity)) {
    const [first, second] = [groups.get(a) ?? [a], groups.get(b) ?? [b]];
    if (first === second || first.length + second.length > MAX_GROUP) continue;
    const joined = [...first, ...second].sort((x, y) => x - y);
    for (const index of joined) groups.set(index, joined);
  }
  return [...new Set(groups.values())];
}
