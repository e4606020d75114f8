import { createReadStream } from "node:fs";

/** Parsing a longer line would stall the editor. Such lines hold images or dumps. */
const MAX_LINE_BYTES = 8 * 2 ** 20;
const NEWLINE = 10;
const CHUNK_BYTES = 128 * 1024;

/** Codex compresses old transcripts. Small pieces go in, since each can swell a hundredfold in one turn. */
async function* decompressed(path: string): AsyncGenerator<Buffer> {
  const { Decompress } = await import("fzstd");
  const chunks: Buffer[] = [];
  const decoder = new Decompress((chunk) => chunks.push(Buffer.from(chunk)));
  for await (const piece of createReadStream(path, { highWaterMark: CHUNK_BYTES / 16 })) {
    decoder.push(piece as Buffer);
    yield* chunks.splice(0);
  }
}

const chunksOf = (path: string): AsyncIterable<Buffer> =>
  path.endsWith(".zst") ? decompressed(path) : createReadStream(path, { highWaterMark: CHUNK_BYTES });

/** Calls `onLine` with each line's bytes, or with undefined for one that is too long, until it gives false. */
export async function forEachLine(path: string, onLine: (line: Buffer | undefined) => boolean): Promise<void> {
  let parts: Buffer[] = [];
  let size = 0;
  function add(part: Buffer): void {
    size += part.length;
    if (size <= MAX_LINE_BYTES) parts.push(part);
  }
  function take(): Buffer | undefined {
    const line = size > MAX_LINE_BYTES ? undefined : parts.length === 1 ? parts[0] : Buffer.concat(parts);
    [parts, size] = [[], 0];
    return line;
  }
  for await (const chunk of chunksOf(path)) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      if (!onLine(take())) return;
    }
    add(chunk.subarray(start));
  }
  if (size > 0) onLine(take());
}
