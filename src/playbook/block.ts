// The lines of a bullet that has several: which are fenced code, and what each must not be taken for.
import { fenceAt, opensFence, type Fence } from "./fences";
import { escapeEveryImport, escapeImports } from "./imports";
import { isBlank, splitLines, type Line } from "./lines";
import { BULLET_HEAD, COUNTER, HEADING, KEEP_COMMENT, LOOKS_LIKE_BULLET, markerOn } from "./syntax";

const UNDERLINE = /^ {0,3}(?:=+|-+)$/;
const FENCE_MARK = /^[ \t>*+\d.)-]*(?:```|~~~)/m;
/** HTML and link definitions can swallow the line that opens a fence. */
const RAW_BLOCK = /^[ \t>*+\d.)-]*(?:<[a-z/!?]|\[[^\]]{0,1000}\]:)/im;

interface Part {
  isCode: boolean;
  lines: string[];
}

/** A bullet's text as runs of prose and closed fences. From a fence that is left open, all is prose. */
export function splitAtFences(text: string): Part[] {
  const lines = splitLines(text);
  const parts: Part[] = [];
  let isLeftOpen = false;
  for (let index = 0; index < lines.length; index++) {
    const fence: Fence | undefined = isLeftOpen ? undefined : fenceAt(lines, index);
    isLeftOpen ||= fence?.missingEnd !== undefined;
    if (fence && !isLeftOpen) {
      parts.push({ isCode: true, lines: lines.slice(index, fence.last + 1).map(({ text }) => text) });
      index = fence.last;
    } else if (parts.at(-1)?.isCode === false) parts.at(-1)!.lines.push(lines[index]!.text);
    else parts.push({ isCode: false, lines: [lines[index]!.text] });
  }
  return parts;
}

export const escapeComments = (text: string): string => text.replaceAll("<!--", "<\\!--").replaceAll("-->", "--\\>");

const escapeBulletHead = (line: string): string => (BULLET_HEAD.test(line) ? line.replace("[", "\\[") : line);

const escapeCounts = (line: string): string =>
  LOOKS_LIKE_BULLET.test(line) ? line.replace(/(helpful\s*)=/gi, "$1\\=") : line;

function inertCode([opening, ...rest]: string[]): string {
  const inert = (line: string): string =>
    markerOn(line) || COUNTER.test(line) ? escapeComments(line) : escapeBulletHead(line);
  return [escapeCounts(opening!), ...rest.map(inert)].join("\n").trimEnd();
}

/** For any line of prose but a bullet's first, which stands behind the id and so can open nothing. */
function inertLineStart(text: string, above: string): string {
  const opensBlock = HEADING.test(text) || opensFence(text) || (above !== "" && UNDERLINE.test(text));
  return escapeCounts(opensBlock ? text.replace(/\S/, "\\$&") : escapeBulletHead(text));
}

function inertProse(lines: string[], isFirst: boolean, isLast: boolean): string {
  const trimmed = lines.map((line) => line.trimEnd());
  let indent = "";
  const inert = trimmed.map((text, index) => {
    // After a blank line, only an indented paragraph still belongs to the bullet.
    if (trimmed[index - 1] === "") indent = /^\S/.test(text) ? "  " : "";
    const keeps = isLast && index === lines.length - 1 && text !== KEEP_COMMENT && text.endsWith(KEEP_COMMENT);
    const words = keeps ? text.slice(0, -KEEP_COMMENT.length) : text;
    const line = (words.includes("<!--") ? escapeComments(words) : words) + (keeps ? KEEP_COMMENT : "");
    return text === "" || (isFirst && index === 0) ? line : inertLineStart(indent + line, trimmed[index - 1] ?? "");
  });
  return inert.join("\n");
}

/** Whether a list item around the fence, which indents are counted from, would end it on the same line. */
function isEven(fence: string): boolean {
  const [opening, ...rest] = splitLines(fence) as [Line, ...Line[]];
  const indent = /^ */.exec(opening.text)![0];
  const mark = /`+|~+/.exec(opening.text)![0];
  const body = rest.slice(0, -1).filter((line) => !isBlank(line));
  return (
    rest.at(-1)!.text === indent + mark &&
    body.every(({ text }) => text.startsWith(indent) && !text.trimStart().startsWith(mark))
  );
}

/** `text` is trimmed, and has only `\n` between its lines. */
export function inertLines(text: string): string {
  // A fence cannot open on the line of the bullet's id.
  const parts = splitAtFences(splitAtFences(text)[0]!.isCode ? `Code:\n${text}` : text);
  const inert = parts.map(({ isCode, lines }, index) => ({
    isCode,
    text: isCode ? inertCode(lines) : inertProse(lines, index === 0, index === parts.length - 1),
  }));
  const areFencesSure = inert.every(({ isCode, text }) =>
    isCode ? isEven(text) : !FENCE_MARK.test(text) && !RAW_BLOCK.test(text),
  );
  const escape = ({ isCode, text }: (typeof inert)[number]): string => {
    if (!areFencesSure && parts.length > 1) return escapeEveryImport(text);
    return isCode ? text : escapeImports(text);
  };
  return inert.map(escape).join("\n");
}
