// A three-way merge that understands bullets, counters and ids.
import { sameTextKey } from "./content";
import { applyChange, type PlaybookEdit } from "./edit";
import { groupBy } from "../base/groups";
import { isBlank, lineEndNear, splitLines } from "./lines";
import { sumCounts } from "./measure";
import { parsePlaybook } from "./parse";
import { sectionKey } from "./sections";
import { COUNTER, formatBullet, formatId, HEADING, idPrefix } from "./syntax";
import type { Bullet, Counts, PlacedBullet, Playbook } from "./types";

export interface Merged {
  text: string;
  conflicts: number;
}

/** Git's own merge, line by line. */
export type MergeText = (base: string, ours: string, theirs: string) => Promise<Merged>;

const PLACEHOLDER = "\u0001playbook";

/** The file in three parts; the middle one is the playbook with its markers. */
export function cutOut({ text, region }: Playbook): [string, string, string] {
  if (!region) return [text, "", ""];
  const start = region.kind === "bare" ? region.start : text.lastIndexOf("<!--", region.start - 1);
  const end = region.kind === "marked" ? text.indexOf("-->", region.end) + 3 : region.end;
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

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
): Promise<Merged> {
  const all = [baseText, oursText, theirsText].map(parsePlaybook) as [Playbook, Playbook, Playbook];
  const [base, ours, theirs] = all;
  const [baseNotes, ourNotes, theirNotes] = all.map(notesIn);
  const isBroken = all.some(({ problems }) => problems.some(({ kind }) => kind === "broken-marker"));
  const buildOnOurs = theirNotes === baseNotes || theirNotes === ourNotes;
  if (isBroken || !ours.region || !theirs.region || (!buildOnOurs && ourNotes !== baseNotes))
    return mergeText(baseText, oursText, theirsText);

  const bullets = mergeBullets(base, ours, theirs, buildOnOurs ? ours : theirs);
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

/** Repeated ids are told apart by their text where they can be, and otherwise by their order. */
function counterpartsIn(side: Playbook, base: Playbook): Map<PlacedBullet, PlacedBullet> {
  const unclaimed: Map<string, PlacedBullet[]> = groupBy(side.bullets, ({ id }) => id);
  const found = new Map<PlacedBullet, PlacedBullet>();
  for (const needsSameText of [true, false]) {
    for (const original of base.bullets.filter((bullet) => !found.has(bullet))) {
      const options = unclaimed.get(original.id) ?? [];
      const index = options.findIndex(({ content }) => !needsSameText || content === original.content);
      if (index !== -1) found.set(original, options.splice(index, 1)[0]!);
    }
  }
  return found;
}

const withBothChanges = (base: Counts, ours: Counts, theirs: Counts): Counts => ({
  helpful: Math.max(0, ours.helpful + theirs.helpful - base.helpful),
  harmful: Math.max(0, ours.harmful + theirs.harmful - base.harmful),
});

/** The very same line reached both sides by a cherry-pick or a squash, so its votes were cast once. */
const countsOfTwins = (a: Bullet, b: Bullet): Counts => sumCounts(formatBullet(a) === formatBullet(b) ? [a] : [a, b]);

/** A merged bullet, and its place in each side. */
type MergedBullet = { bullet: Bullet; places: (PlacedBullet | undefined)[] };

function mergeBullets(base: Playbook, ours: Playbook, theirs: Playbook, host: Playbook): Merged {
  const [inOurs, inTheirs] = [counterpartsIn(ours, base), counterpartsIn(theirs, base)];
  const conflicts: (Bullet | undefined)[][] = [];
  const disputed = (...sides: (Bullet | undefined)[]): string => `\u0001${conflicts.push(sides) - 1}\u0001`;

  const outcomes = base.bullets.flatMap((original): MergedBullet[] => {
    const places = [inOurs.get(original), inTheirs.get(original)];
    const [our, their] = places;
    const rewritten = places.filter((side) => side && side.content !== original.content) as PlacedBullet[];
    if (!our || !their)
      return rewritten[0] ? [{ bullet: { ...rewritten[0], content: disputed(our, their) }, places }] : [];
    const counts = withBothChanges(original, our, their);
    const isDisputed = rewritten.length === 2 && our.content !== their.content;
    const content = isDisputed
      ? disputed({ ...our, ...counts }, { ...their, ...counts })
      : (rewritten[0] ?? original).content;
    const section = sectionKey(our.section) === sectionKey(original.section) ? their.section : our.section;
    return [{ bullet: { id: original.id, section, content, ...counts }, places }];
  });

  const newIn = (side: Playbook, old: Map<PlacedBullet, PlacedBullet>): PlacedBullet[] => {
    const known = new Set(old.values());
    return side.bullets.filter((bullet) => !known.has(bullet));
  };
  const ourNew = newIn(ours, inOurs).map((bullet): MergedBullet => ({ bullet, places: [bullet] }));
  const byText = new Map(ourNew.map((outcome) => [sameTextKey(outcome.bullet.content), outcome]));
  outcomes.push(...ourNew);
  const ids = new Set(outcomes.map(({ bullet }) => bullet.id));
  let nextNumber = Math.max(base.nextNumber, ours.nextNumber, theirs.nextNumber);
  for (const bullet of newIn(theirs, inTheirs)) {
    const twin = byText.get(sameTextKey(bullet.content));
    byText.delete(sameTextKey(bullet.content));
    if (twin)
      Object.assign(twin, {
        bullet: { ...twin.bullet, ...countsOfTwins(twin.bullet, bullet) },
        places: [twin.places[0], bullet],
      });
    else
      outcomes.push({
        bullet: { ...bullet, id: ids.has(bullet.id) ? formatId(idPrefix(bullet.id), nextNumber++) : bullet.id },
        places: [undefined, bullet],
      });
  }

  const text = cutOut(parsePlaybook(applyChange(host, changeTo(host, outcomes, host === ours ? 0 : 1, nextNumber))))[1];
  const eol = lineEndNear(host.text, host.text.length);
  const render = (_: string, index: string): string => {
    const [our, their] = conflicts[Number(index)]!.map((side) => (side ? [formatBullet(side)] : []));
    return ["<<<<<<< ours", ...our!, "=======", ...their!, ">>>>>>> theirs"].join(eol);
  };
  // eslint-disable-next-line no-control-regex -- No bullet holds this character, which is why it marks a conflict.
  return { text: text.replace(/^.*\u0001(\d+)\u0001/gm, render), conflicts: conflicts.length };
}

function changeTo(host: Playbook, outcomes: MergedBullet[], side: number, nextNumber: number): PlaybookEdit {
  const stays = ({ bullet, places }: MergedBullet): boolean =>
    places[side] !== undefined && sectionKey(places[side].section) === sectionKey(bullet.section);
  const staying = outcomes
    .filter(stays)
    .map(({ bullet, places }) => ({ ...bullet, counts: bullet, bullet: places[side]! }));
  const kept = new Set(staying.map(({ bullet }) => bullet));
  return {
    add: outcomes.filter((outcome) => !stays(outcome)).map(({ bullet }) => bullet),
    remove: host.bullets.filter((bullet) => !kept.has(bullet)),
    rename: staying.filter(({ id, bullet }) => id !== bullet.id),
    recount: staying,
    rewrite: staying,
    nextNumber,
  };
}
