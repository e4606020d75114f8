import type { Span } from "./types";

/** The span leaves out the line end, and a byte order mark. */
export interface Line extends Span {
  text: string;
}

/** Lines inside `blanked` are given no text. */
export function splitLines(text: string, blanked?: Span): Line[] {
  const lines: Line[] = [];
  let start = text.startsWith("\uFEFF") ? 1 : 0;
  const lineEnds = /\r\n?|\n/g;
  while (start <= text.length) {
    const end = lineEnds.exec(text)?.index ?? text.length;
    const isBlanked = blanked && start >= blanked.start && start < blanked.end;
    lines.push({ start, end, text: isBlanked ? "" : text.slice(start, end) });
    start = lineEnds.lastIndex || Infinity;
  }
  return lines;
}

export const isBlank = (line: Line): boolean => !/\S/.test(line.text);

/** The line end in use just before `offset`, so that new lines match their neighbours. */
export function lineEndNear(text: string, offset: number): string {
  const before = text.lastIndexOf("\n", offset);
  const newline = before === -1 ? text.indexOf("\n") : before;
  if (newline === -1 && text.includes("\r")) return "\r";
  return text[newline - 1] === "\r" ? "\r\n" : "\n";
}
