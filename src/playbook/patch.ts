// Making the change from one text to another in a third, which the user may have edited since.
import { diffArrays } from "diff";
import { isBlank, lineEndNear, splitLines, type Line } from "./lines";
import { cutOut, parsePlaybook } from "./parse";
import type { TextEdit } from "./types";

const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
const withFinalLineEnd = (text: string): string =>
  /(?:^\uFEFF?|[\r\n])$/.test(text) ? text : text + lineEndNear(text, text.length);

/** Each line reaches to the start of the next. Those of a playbook are left out. */
function ownLines(text: string): Line[] {
  const [above, playbook] = cutOut(parsePlaybook(text));
  const all = splitLines(text);
  const lines = all.slice(0, -1).map((line, index) => ({ ...line, end: all[index + 1]!.start }));
  return lines.filter(({ start, end }) => !playbook || end <= above.length || start >= above.length + playbook.length);
}

/** All but the playbook, line for line. */
export const outsidePlaybook = (text: string): string =>
  ownLines(withFinalLineEnd(text))
    .map((line) => `${line.text}\n`)
    .join("");

/** The runs of lines that differ, as the indexes at which they start and end in each list. */
function hunksOf(a: string[], b: string[]): { from: [number, number]; to: [number, number] }[] {
  const hunks: ReturnType<typeof hunksOf> = [];
  let [inA, inB] = [0, 0];
  for (const { added, removed, count } of diffArrays(a, b)) {
    const last = hunks.at(-1);
    const isOpen = last?.from[1] === inA && last.to[1] === inB;
    if ((added || removed) && !isOpen) hunks.push({ from: [inA, inA], to: [inB, inB] });
    if (!added) inA += count;
    if (!removed) inB += count;
    if (added || removed) [hunks.at(-1)!.from[1], hunks.at(-1)!.to[1]] = [inA, inB];
  }
  return hunks;
}

/** For each of `lines`, the same line in `now`, if it is still there. */
function follow(lines: Line[], now: Line[]): (Line | undefined)[] {
  let at = 0;
  return diffArrays(textsOf(lines), textsOf(now)).flatMap(({ added, removed, count }) => {
    if (removed) return Array<undefined>(count).fill(undefined);
    at += count;
    return added ? [] : now.slice(at - count, at);
  });
}

/** The playbook is passed over. What is done already is skipped, and a line that was edited since gives undefined. */
export function patchLines(current: string, before: string, after: string): string | undefined {
  const text = withFinalLineEnd(current);
  const [now, old, wanted] = [text, before, after].map((side) => ownLines(withFinalLineEnd(side))) as [
    Line[],
    Line[],
    Line[],
  ];
  const [oldInNow, wantedInNow] = [follow(old, now), follow(wanted, now)];
  const eol = lineEndNear(text, text.length);
  let [result, position] = ["", 0];
  for (const { from, to } of hunksOf(textsOf(old), textsOf(wanted))) {
    const going = oldInNow.slice(...from).filter((_, index) => !isBlank(old[from[0] + index]!));
    const coming = wantedInNow.slice(...to).filter((_, index) => !isBlank(wanted[to[0] + index]!));
    if (!going.some(Boolean) && coming.every(Boolean)) continue;
    if (!going.every(Boolean)) return undefined;
    const cuts = oldInNow.slice(...from).filter((line) => line !== undefined);
    const start =
      cuts[0]?.start ?? oldInNow.slice(0, from[0]).findLast(Boolean)?.end ?? Number(text.startsWith("\uFEFF"));
    result +=
      text.slice(position, start) +
      wanted
        .slice(...to)
        .map((line) => line.text + eol)
        .join("");
    position = Math.max(position, start);
    for (const cut of cuts) [result, position] = [result + text.slice(position, cut.start), cut.end];
  }
  result += text.slice(position);
  return text === current ? result : result.replace(/\r?\n$/, "");
}

/** Whole lines, and never the byte order mark, which an open document does not hold. */
export function editsBetween(before: string, after: string): TextEdit[] {
  const mark = Number(before.startsWith("\uFEFF") && after.startsWith("\uFEFF"));
  const [old, now] = [before, after].map((text) => text.slice(mark).split(/(?<=\n)/)) as [string[], string[]];
  const starts = [mark];
  for (const line of old) starts.push(starts.at(-1)! + line.length);
  return hunksOf(old, now).map(({ from, to }) => ({
    start: starts[from[0]]!,
    end: starts[from[1]]!,
    text: now.slice(...to).join(""),
  }));
}
