// Turns a wanted change into the smallest text edits that make it.
import { groupBy } from "../base/groups";
import { lineEndNear } from "./lines";
import { sectionKey, standardIndex } from "./sections";
import {
  END_MARKER,
  formatBullet,
  formatCounter,
  formatCounts,
  formatId,
  idNumber,
  idPrefix,
  START_MARKER,
} from "./syntax";
import type { Bullet, Counts, PlacedBullet, Playbook, Region, TextEdit } from "./types";

/** Placed bullets must come from the playbook that is being edited. */
export interface PlaybookEdit {
  add?: readonly Bullet[];
  recount?: readonly { bullet: PlacedBullet; counts: Counts }[];
  rename?: readonly { bullet: PlacedBullet; id: string }[];
  rewrite?: readonly { bullet: PlacedBullet; content: string }[];
  remove?: readonly PlacedBullet[];
  /** No lower id is to be given out again. */
  nextNumber?: number;
}

export function assertWritable({ problems }: Playbook): void {
  const broken = problems.find(({ kind }) => kind === "broken-marker");
  if (broken) throw new Error(`The playbook's bounds are in doubt. Line ${broken.line + 1}: ${broken.message}`);
}

/** The edits are in order and do not overlap. */
export function computeEdits(playbook: Playbook, change: PlaybookEdit): TextEdit[] {
  const { add = [], recount = [], rename = [], rewrite = [], remove = [], nextNumber = 0 } = change;
  const removed = new Set(remove);
  const next = [...add, ...rename].reduce(
    (next, { id }) => Math.max(next, idNumber(id) + 1),
    Math.max(playbook.nextNumber, nextNumber),
  );
  const edits = [
    ...rename.map(({ bullet, id }) => ({ start: bullet.idStart + 1, end: idEnd(bullet) - 1, text: id })),
    ...recount
      .filter(({ bullet }) => !removed.has(bullet))
      .filter(({ bullet, counts }) => bullet.helpful !== counts.helpful || bullet.harmful !== counts.harmful)
      .map(({ bullet, counts }) => ({
        start: idEnd(bullet),
        end: bullet.contentStart,
        text: ` ${formatCounts(counts)} `,
      })),
    ...rewrite
      .filter(({ bullet, content }) => content !== bullet.content)
      .map(({ bullet, content }) => ({ start: bullet.contentStart, end: bullet.end, text: content })),
    ...removals(playbook, removed, add),
    ...(playbook.region ? insertions(playbook, playbook.region, add) : newRegion(playbook, add, next)),
    ...(add.length + rename.length + remove.length > 0 || nextNumber > playbook.nextNumber
      ? counterEdit(playbook, next)
      : []),
  ];
  if (edits.length > 0) assertWritable(playbook);
  // A bullet of several lines takes the file's line ends.
  const withLineEnds = (edit: TextEdit): TextEdit => ({
    ...edit,
    text: edit.text.replace(/\r?\n/g, lineEndNear(playbook.text, edit.start)),
  });
  return inOrder(edits.map((edit) => (edit.text.includes("\n") ? withLineEnds(edit) : edit)));
}

export const inOrder = (edits: TextEdit[]): TextEdit[] => edits.sort((a, b) => a.start - b.start || a.end - b.end);

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let position = 0;
  for (const edit of edits) {
    result += text.slice(position, edit.start) + edit.text;
    position = Math.max(position, edit.end);
  }
  return result + text.slice(position);
}

export const applyChange = (playbook: Playbook, change: PlaybookEdit): string =>
  applyEdits(playbook.text, computeEdits(playbook, change));

/** The first bullet with an id keeps it; the others get new ones, from `firstNumber` up. */
export function renumberDuplicates(playbook: Playbook, firstNumber: number): Required<Pick<PlaybookEdit, "rename">> {
  const lines = new Set(playbook.problems.filter(({ kind }) => kind === "duplicate-id").map(({ line }) => line));
  const duplicates = playbook.bullets.filter(({ line }) => lines.has(line));
  return {
    rename: duplicates.map((bullet, index) => ({ bullet, id: formatId(idPrefix(bullet.id), firstNumber + index) })),
  };
}

const idEnd = (bullet: PlacedBullet): number => bullet.idStart + bullet.id.length + 2;
const insert = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });

/** The end of the last non-blank line before `offset`. */
function endOfTextBefore(text: string, offset: number): number {
  let last = offset;
  while (last > 0 && " \t\r\n".includes(text[last - 1]!)) last--;
  return last + Math.max(0, text.slice(last, offset).search(/[\r\n]|$/));
}

function groupBySection(bullets: readonly Bullet[]): { title: string; lines: string[] }[] {
  return [...groupBy(bullets, ({ section }) => sectionKey(section)).values()]
    .map((group) => ({ title: group[0].section, lines: group.map(formatBullet) }))
    .sort((a, b) => standardIndex(a.title) - standardIndex(b.title));
}

function insertions({ text, sections, counter }: Playbook, region: Region, add: readonly Bullet[]): TextEdit[] {
  const eol = lineEndNear(text, region.start);
  const after = (offset: number, blocks: string[]): TextEdit =>
    insert(offset, blocks.map((block) => eol + eol + block).join(""));
  const counterIsLast = counter && !text.slice(counter.end, region.end).trim();
  const tail = endOfTextBefore(text, counterIsLast ? counter.start : region.end);
  const intoExisting: TextEdit[] = [];
  const intoNew: TextEdit[] = [];
  for (const { title, lines } of groupBySection(add)) {
    const existing = sections.findLast((section) => sectionKey(section.title) === sectionKey(title));
    if (existing) {
      intoExisting.push(after(existing.end, lines));
      continue;
    }
    const following = sections.find((section) => standardIndex(section.title) > standardIndex(title));
    const blocks = [`## ${title}`, ...lines];
    if (following && standardIndex(title) !== -1)
      intoNew.push(insert(following.start, blocks.join(eol + eol) + eol + eol));
    else intoNew.push(after(tail, blocks));
  }
  // The last section can end where a new one starts, and its own bullets must come first.
  return [...intoExisting, ...intoNew];
}

function newRegion({ text, missingFenceEnd }: Playbook, add: readonly Bullet[], next: number): TextEdit[] {
  if (add.length === 0) return [];
  const eol = lineEndNear(text, text.length);
  const blocks = groupBySection(add).flatMap(({ title, lines }) => [`## ${title}`, ...lines]);
  const region = [START_MARKER, ...blocks, formatCounter(next) + eol + END_MARKER].join(eol + eol);
  if (text === "" || text === "\uFEFF") return [insert(text.length, region + eol)];

  const hasFinalNewline = text.endsWith("\n");
  const fenceEnd = missingFenceEnd ? missingFenceEnd + eol : "";
  const gap = !fenceEnd && text.endsWith(eol + eol) ? "" : eol;
  return [insert(text.length, hasFinalNewline ? fenceEnd + gap + region + eol : eol + fenceEnd + gap + region)];
}

function counterEdit({ text, region, counter }: Playbook, next: number): TextEdit[] {
  if (region?.kind !== "marked" || counter?.value === next) return [];
  if (counter) return [{ start: counter.start, end: counter.end, text: formatCounter(next) }];
  return [insert(region.end, formatCounter(next) + lineEndNear(text, region.start))];
}

/** Each removal takes the blank lines before it, and a standard section goes with its last bullet. */
function removals(playbook: Playbook, removed: Set<PlacedBullet>, add: readonly Bullet[]): TextEdit[] {
  const { text, sections } = playbook;
  const cut = ({ start, end }: { start: number; end: number }): TextEdit => ({
    start: endOfTextBefore(text, start),
    end,
    text: "",
  });
  const cuts = [...removed].map(cut).sort((a, b) => a.start - b.start);
  if (add.length > 0) return cuts;
  const emptied = sections.filter((section) => {
    const inside = cuts.filter(({ start, end }) => start >= section.start && end <= section.end);
    const body = section.end - (inside[0]?.start ?? section.start);
    const isOnlyHeading = !text.slice(section.start, inside[0]?.start).includes("\n");
    const cutLength = inside.reduce((sum, { start, end }) => sum + end - start, 0);
    return inside.length > 0 && isOnlyHeading && cutLength === body && standardIndex(section.title) !== -1;
  });
  const isInEmptied = ({ start, end }: TextEdit): boolean =>
    emptied.some((section) => start >= section.start && end <= section.end);
  return [...emptied.map(cut), ...cuts.filter((edit) => !isInEmptied(edit))];
}
