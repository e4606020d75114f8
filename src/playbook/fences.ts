// As much of Markdown's block structure as it takes to tell a marker from an example of one.
import { isBlank, type Line } from "./lines";

const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)]) {1,4}/;
const OPENING = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const CLOSING = /^ {0,3}(`{3,}|~{3,})\s*$/;
const HEADING_OR_COMMENT = /^ {0,3}(?:#|<!--)/;

export interface Fence {
  /** The fence's last line. */
  last: number;
  /** Set when nothing closes the fence: the line that would. */
  missingEnd?: string;
}

export const opensFence = (line: string): boolean => OPENING.test(line);

/** The code fence that opens on line `index`, if one does, looking no further than `isLimit`. */
export function fenceAt(lines: Line[], index: number, isLimit?: (line: Line) => boolean): Fence | undefined {
  const opening = OPENING.exec(lines[index]!.text)?.[1];
  if (!opening) return undefined;
  let next = index + 1;
  for (; next < lines.length && !isLimit?.(lines[next]!); next++) {
    if (CLOSING.exec(lines[next]!.text)?.[1]?.startsWith(opening)) return { last: next };
  }
  return { last: next - 1, missingEnd: opening };
}

/** The last line of the list item that starts on line `index`. A fence inside an item ends with it. */
export function listItemEnd(lines: Line[], index: number): number | undefined {
  const indent = LIST_ITEM.exec(lines[index]!.text)?.[0].length;
  if (indent === undefined) return undefined;
  const opensBlock = (text: string): boolean => OPENING.test(text) || HEADING_OR_COMMENT.test(text);
  const first = lines[index]!.text.slice(indent);
  let fence = OPENING.exec(first)?.[1];
  let inParagraph = !opensBlock(first);
  let last = index;
  for (let next = index + 1; next < lines.length; next++) {
    const line = lines[next]!;
    inParagraph &&= !isBlank(line);
    if (isBlank(line)) continue;
    if (line.text.startsWith("\t") || line.text.search(/[^ ]/) >= indent) {
      const inner = line.text.slice(indent);
      inParagraph = !fence && !opensBlock(inner);
      fence = fence ? (CLOSING.exec(inner)?.[1]?.startsWith(fence) ? undefined : fence) : OPENING.exec(inner)?.[1];
    } else if (!inParagraph || opensBlock(line.text) || LIST_ITEM.test(line.text) || line.text.startsWith("[")) {
      // Only a paragraph's own next line may go unindented.
      break;
    }
    last = next;
  }
  return last;
}
