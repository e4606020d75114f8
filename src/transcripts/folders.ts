// Listing the transcripts in folders. A folder that cannot be read holds none.
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Format, Transcript } from "./steps";

const namesIn = (folder: string, recursive = false): Promise<string[]> =>
  readdir(folder, { recursive }).catch(() => []);

export const inEach = async <Item, T>(items: Item[], find: (item: Item) => Promise<T[]>): Promise<T[]> =>
  (await Promise.all(items.map(find))).flat();

export const foldersIn = async (folder: string): Promise<string[]> =>
  (await namesIn(folder)).sort().map((name) => join(folder, name));

export async function transcriptsIn(folder: string, format: Format, recursive = false): Promise<Transcript[]> {
  return (await namesIn(folder, recursive))
    .filter((name) => /\.jsonl(?:\.zst)?$/i.test(name))
    .sort()
    .map((name) => ({ path: join(folder, name), format }));
}
