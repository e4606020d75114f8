// The cached index of transcripts. It has a line for each, so that a large one is read and written a little at a time.
import { digest } from "../base/digest";
import { readJsonLines } from "../base/json-lines";
import { cachePath, writeStateFile } from "./state-folder";

/** Raise it when a reader changes what it finds. */
const INDEX_VERSION = 3;

const indexPath = (root: string, name: string): string =>
  cachePath(root, `transcripts-${INDEX_VERSION}-${digest(name)}.jsonl`);

export async function readIndex<Entry>(root: string, name: string): Promise<Map<string, Entry>> {
  const index = new Map<string, Entry>();
  for await (const line of readJsonLines(indexPath(root, name))) {
    if (Array.isArray(line)) index.set(line[0] as string, line[1] as Entry);
  }
  return index;
}

function* linesOf(index: Map<string, unknown>): Generator<string> {
  for (const entry of index) yield `${JSON.stringify(entry)}\n`;
}

export const writeIndex = (root: string, name: string, index: Map<string, unknown>): Promise<void> =>
  writeStateFile(root, indexPath(root, name), linesOf(index));
