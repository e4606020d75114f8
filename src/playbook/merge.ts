// A three-way merge of an instruction file: its playbook by rule, and the rest by line.
import { isBlank, lineEndNear, splitLines } from "./lines";
import { mergeBullets, type Hindsight } from "./merge-bullets";
import { cutOut, parsePlaybook } from "./parse";
import { COUNTER, HEADING } from "./syntax";
import type { Playbook } from "./types";

export interface Merged {
  text: string;
  conflicts: number;
}

/** Git's own merge, line by line. */
export type MergeText = (base: string, ours: string, theirs: string) => Promise<Merged>;

const PLACEHOLDER = "\u0001playbook";

/** The lines of a region that are no bullet, heading or counter. */
function notesIn({ text, region, bullets }: Playbook): string {
  const starts = new Map(bullets.map(({ start, end }) => [start, end]));
  let skipTo = region?.start ?? Infinity;
  return splitLines(text)
    .filter((line) => {
      skipTo = starts.get(line.start) ?? skipTo;
      return (
        line.start >= skipTo &&
        line.start < region!.end &&
        !isBlank(line) &&
        !HEADING.test(line.text) &&
        !COUNTER.test(line.text)
      );
    })
    .map((line) => line.text)
    .join("\n");
}

export async function mergePlaybooks(
  baseText: string,
  oursText: string,
  theirsText: string,
  mergeText: MergeText,
  hindsight: Hindsight = {},
): Promise<Merged> {
  const all = [baseText, oursText, theirsText].map(parsePlaybook) as [Playbook, Playbook, Playbook];
  const [base, ours, theirs] = all;
  const [baseNotes, ourNotes, theirNotes] = all.map(notesIn);
  const isBroken = all.some(({ problems }) => problems.some(({ kind }) => kind === "broken-marker"));
  const buildOnOurs = theirNotes === baseNotes || theirNotes === ourNotes;
  if (isBroken || !ours.region || !theirs.region || (!buildOnOurs && ourNotes !== baseNotes))
    return mergeText(baseText, oursText, theirsText);

  const bullets = mergeBullets(base, ours, theirs, buildOnOurs ? ours : theirs, hindsight);
  const parts = all.map(cutOut);
  const eol = lineEndNear(oursText, oursText.length);
  // Where the playbook ends every file, it stays out of the way of text that was added just above it.
  const isLast = parts.every(([, , after]) => !after.trim());
  const sides = parts.map(([before, middle, after]) =>
    isLast ? before.replace(/(?:\r?\n)*$/, before.trim() && eol) : before + (middle && PLACEHOLDER) + after,
  );
  const own = await mergeText(...(sides as [string, string, string]));
  const [before, , after] = parts[1]!;
  const gap = before.slice(sides[1]!.length) || (own.text && !before.trim() ? eol : "");
  // Both sides may have started a playbook, in different places. Within a conflict, each side shows it.
  const fill = (_: string, at: number): string =>
    own.conflicts > 0 || at === own.text.indexOf(PLACEHOLDER) ? bullets.text : "";
  const text = isLast ? own.text + gap + bullets.text + after : own.text.replaceAll(PLACEHOLDER, fill);
  return { text, conflicts: own.conflicts + bullets.conflicts };
}
