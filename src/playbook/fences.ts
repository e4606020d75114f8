import { isBlank, type Line } from "./lines";

const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)]) {1,4}/;
const OPENING = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const CLOSING = /^ {0,3}(`{3,}|~{3,})\s*$/;

export interface Fence {
  /** The fence's last line. */
  last: number;
  /** Set when nothing closes the fence: the line that would. */
  missingEnd?: string;
}

const indentOf = (line: Line): number => line.text.search(/[^ ]|$/);

/** The column at which the list item around a line keeps its content, or 0 outside a list. */
function listIndent(lines: Line[], index: number): number {
  let indent = Infinity;
  for (let above = index; above >= 0 && indent > 0; above--) {
    const line = lines[above]!;
    if (isBlank(line)) continue;
    const content = LIST_ITEM.exec(line.text)?.[0].length;
    if (content !== undefined && content <= indent) return content;
    indent = Math.min(indent, indentOf(line));
  }
  return 0;
}

/** The code fence that opens on line `index`, if one does, looking no further than `isLimit`. */
export function fenceAt(lines: Line[], index: number, isLimit?: (line: Line) => boolean): Fence | undefined {
  const { text } = lines[index]!;
  if (!text.includes("```") && !text.includes("~~~")) return undefined;
  const opening = OPENING.exec(text.replace(LIST_ITEM, ""))?.[1];
  if (!opening) return undefined;

  const indent = listIndent(lines, index);
  let next = index + 1;
  for (; next < lines.length && !isLimit?.(lines[next]!); next++) {
    const line = lines[next]!;
    // A fence inside a list item ends with the item.
    if (!isBlank(line) && indentOf(line) < indent) return { last: next - 1 };
    if (CLOSING.exec(line.text.slice(indent))?.[1]?.startsWith(opening)) return { last: next };
  }
  return { last: next - 1, missingEnd: " ".repeat(indent) + opening };
}
