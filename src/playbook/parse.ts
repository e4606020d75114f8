import { isBlank, splitLines, type Line } from "./lines";
import { closedFenceEnd, findRegion, type RegionLines } from "./region";
import { OTHERS } from "./sections";
import { BULLET_HEAD, COUNTER, HEADING, idNumber, LOOKS_LIKE_BULLET } from "./syntax";
import type { PlacedBullet, Playbook, Problem, Section } from "./types";

const BROKEN_COUNTS = /^(?:helpful|harmful)\s*=/i;

/** Never throws: what cannot be read is listed in `problems`. */
export function parsePlaybook(text: string): Playbook {
  const lines = splitLines(text);
  const { found, problems, missingFenceEnd } = findRegion(lines);
  const playbook: Playbook = { text, sections: [], bullets: [], problems, nextNumber: 1, missingFenceEnd };
  if (!found) return playbook;

  const offsetOf = (line: number): number => lines[line]?.start ?? text.length;
  playbook.region = { kind: found.kind, line: found.first, start: offsetOf(found.first), end: offsetOf(found.stop) };
  readRegion(playbook, lines, found);
  playbook.problems = problems.concat(duplicateIds(playbook.bullets));
  playbook.nextNumber = playbook.bullets.reduce(
    (next, { id }) => Math.max(next, idNumber(id) + 1),
    playbook.counter?.value ?? 1,
  );
  return playbook;
}

function readRegion(playbook: Playbook, lines: Line[], { kind, first, stop }: RegionLines): void {
  // Other tools write bullets of several paragraphs.
  const lastForeignBullet = kind === "marked" ? -1 : lines.findLastIndex((line) => BULLET_HEAD.test(line.text));
  let section: Section | undefined;
  let bullet: PlacedBullet | undefined;
  const malformed = (line: number): void =>
    void playbook.problems.push({
      kind: "malformed-bullet",
      line,
      message: "Write a bullet as: [id-00001] helpful=0 harmful=0 :: text",
    });

  for (let index = first; index < stop; index++) {
    const line = lines[index]!;
    if (isBlank(line)) continue;
    let match: RegExpExecArray | null;
    if ((match = BULLET_HEAD.exec(line.text))) {
      bullet = toBullet(match, line, index, section?.title ?? OTHERS);
      playbook.bullets.push(bullet);
      if (BROKEN_COUNTS.test(bullet.content)) malformed(index);
    } else if ((match = COUNTER.exec(line.text))) {
      playbook.counter = { start: line.start, end: line.end, value: Number(match[1]) };
      bullet = undefined;
      continue;
    } else if ((match = HEADING.exec(line.text))) {
      section = { title: match[1]!.trim(), line: index, start: line.start, end: line.end };
      playbook.sections.push(section);
      bullet = undefined;
    } else if (LOOKS_LIKE_BULLET.test(line.text)) {
      malformed(index);
      bullet = undefined;
    } else {
      const fenceEnd = closedFenceEnd(lines, index);
      // As in a Markdown list, unindented prose after a blank line is a note of its own.
      const detached = fenceEnd === undefined && !/^\s/.test(line.text) && isBlank(lines[index - 1] ?? line);
      if ((detached && index > lastForeignBullet) || line.text.startsWith("<!--")) bullet = undefined;
      index = Math.min(fenceEnd ?? index, stop - 1);
      if (bullet) extend(bullet, playbook.text, lines[index]!.end);
    }
    if (section) section.end = lines[index]!.end;
  }
}

function toBullet(head: RegExpExecArray, line: Line, index: number, section: string): PlacedBullet {
  return {
    id: head[2]!,
    section,
    helpful: Number(head[3] ?? 0),
    harmful: Number(head[4] ?? 0),
    content: line.text.slice(head[0].length).trimEnd(),
    line: index,
    start: line.start,
    end: line.end,
    idStart: line.start + head[1]!.length,
    contentStart: line.start + head[0].length,
  };
}

function extend(bullet: PlacedBullet, text: string, end: number): void {
  const more = text.slice(bullet.end, end).replace(/\r\n?/g, "\n").trimEnd();
  bullet.content = bullet.content ? bullet.content + more : more.trimStart();
  bullet.end = end;
}

function duplicateIds(bullets: PlacedBullet[]): Problem[] {
  const firstLines = new Map<string, number>();
  const problems: Problem[] = [];
  for (const { id, line } of bullets) {
    const firstLine = firstLines.get(id);
    if (firstLine === undefined) firstLines.set(id, line);
    else problems.push({ kind: "duplicate-id", line, message: `${id} is also the id on line ${firstLine + 1}.` });
  }
  return problems;
}

/** The file in three parts; the middle one is the playbook with its markers. */
export function cutOut({ text, region }: Playbook): [string, string, string] {
  if (!region) return [text, "", ""];
  const start = region.kind === "bare" ? region.start : text.lastIndexOf("<!--", region.start - 1);
  const end = region.kind === "marked" ? text.indexOf("-->", region.end) + 3 : region.end;
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

/** The file without its playbook. */
export function ownText({ text, region }: Playbook): string {
  if (!region) return text;
  const withoutMarkers = (part: string): string => part.replace(/^ *<!--.*ace[:-]playbook.*-->\s*$/gim, "");
  return withoutMarkers(text.slice(0, region.start)) + withoutMarkers(text.slice(region.end));
}
