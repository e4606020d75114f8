// Finds which lines of a file are the playbook.
import { fenceAt, listItemEnd } from "./fences";
import { isBlank, type Line } from "./lines";
import { standardIndex } from "./sections";
import { BULLET_HEAD, END_MARKER, HEADING, markerOn, START_MARKER } from "./syntax";
import type { Problem, Region } from "./types";

export interface RegionLines {
  kind: Region["kind"];
  first: number;
  /** One past the last line. */
  stop: number;
}

export interface RegionSearch {
  found?: RegionLines;
  problems: Problem[];
  missingFenceEnd?: string;
}

const startsBullet = (line: Line): boolean => BULLET_HEAD.test(line.text);

/** Inside a playbook, a fence counts only if it closes before the next bullet: a stray one must not hide the rest. */
export function closedFenceEnd(lines: Line[], index: number): number | undefined {
  const fence = fenceAt(lines, index, startsBullet);
  return fence && !fence.missingEnd ? fence.last : undefined;
}

export function findRegion(lines: Line[]): RegionSearch {
  const problems: Problem[] = [];
  const broken = (line: number, message: string): void => void problems.push({ kind: "broken-marker", line, message });
  let found: RegionLines | undefined;
  let open: RegionLines | undefined;
  let bareStart: number | undefined;
  let missingFenceEnd: string | undefined;

  for (let index = 0; index < lines.length; index++) {
    if (open || bareStart !== undefined) {
      index = closedFenceEnd(lines, index) ?? index;
    } else {
      const fence = fenceAt(lines, index);
      if (fence) {
        index = fence.last;
        missingFenceEnd = fence.missingEnd;
        continue;
      }
    }
    const marker = markerOn(lines[index]!.text);
    if (marker === "end") {
      if (open) open.stop = index;
      else broken(index, `This end marker has no ${START_MARKER} before it.`);
      open = undefined;
    } else if (marker) {
      if (found) broken(index, `A second playbook starts here; the first starts on line ${found.first}.`);
      open = { kind: marker === "start" ? "marked" : "flashrsi", first: index + 1, stop: lines.length };
      found ??= open;
      bareStart = undefined;
    } else if (!found && bareStart === undefined && startsBarePlaybook(lines, index)) {
      bareStart = index;
    } else if (!open && bareStart === undefined) {
      index = listItemEnd(lines, index) ?? index;
    }
  }
  if (open?.kind === "marked") broken(open.first - 1, `This playbook has no ${END_MARKER} after it.`);
  if (bareStart !== undefined) found = bareRegion(lines, bareStart);
  return { found, problems, missingFenceEnd };
}

/** With no marker to go by, a line such as `- [adr-00012] Use Postgres` must stay the user's own. */
function startsBarePlaybook(lines: Line[], index: number): boolean {
  const head = BULLET_HEAD.exec(lines[index]!.text);
  if (!head) return false;
  const [, lead, id, helpful] = head;
  if (helpful !== undefined) return true;
  if (lead || !/^[a-z]+-\d{5}$/.test(id!)) return false;
  let above = index - 1;
  while (above >= 0 && isBlank(lines[above]!)) above--;
  const title = above < 0 ? undefined : HEADING.exec(lines[above]!.text)?.[1];
  if (title !== undefined && standardIndex(title) !== -1) return true;
  return lines.every((line) => isBlank(line) || HEADING.test(line.text) || startsBullet(line));
}

function bareRegion(lines: Line[], firstBullet: number): RegionLines {
  const isOwnHeading = (line: Line): boolean => {
    const title = HEADING.exec(line.text)?.[1];
    return title !== undefined && standardIndex(title) === -1;
  };
  let first = firstBullet;
  for (let above = firstBullet - 1; above >= 0; above--) {
    const line = lines[above]!;
    if (isBlank(line)) continue;
    if (!HEADING.test(line.text) || (first !== firstBullet && isOwnHeading(line))) break;
    first = above;
  }
  let stop = lines.findLastIndex(startsBullet) + 1;
  while (stop < lines.length && !isOwnHeading(lines[stop]!)) stop = (closedFenceEnd(lines, stop) ?? stop) + 1;
  return { kind: "bare", first, stop };
}
