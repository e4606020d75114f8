import { createReadStream } from "node:fs";

/** Parsing a longer line would stall the editor. Such lines hold images or dumps. */
const MAX_LINE_BYTES = 8 * 2 ** 20;
const NEWLINE = 10;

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
  for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 }) as AsyncIterable<Buffer>) {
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
