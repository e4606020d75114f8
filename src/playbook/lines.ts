import type { Span } from "./types";

/** The span leaves out the line end, and a byte order mark. */
export interface Line extends Span {
  text: string;
}

/** Lines inside `blanked` are given no text. */
export function splitLines(text: string, blanked?: Span): Line[] {
  const lines: Line[] = [];
  let start = text.startsWith("\uFEFF") ? 1 : 0;
  while (start <= text.length) {
    const newline = text.indexOf("\n", start);
    const stop = newline === -1 ? text.length : newline;
    const end = stop > start && text[stop - 1] === "\r" ? stop - 1 : stop;
    const isBlanked = blanked && start >= blanked.start && start < blanked.end;
    lines.push({ start, end, text: isBlanked ? "" : text.slice(start, end) });
    start = stop + 1;
  }
  return lines;
}

export const isBlank = (line: Line): boolean => !/\S/.test(line.text);

/** The line end in use just before `offset`, so that new lines match their neighbours. */
export function lineEndNear(text: string, offset: number): string {
  const before = text.lastIndexOf("\n", offset);
  const newline = before === -1 ? text.indexOf("\n") : before;
  return text[newline - 1] === "\r" ? "\r\n" : "\n";
}
