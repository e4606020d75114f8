// What one write does, and the edits to the playbook that make it.
import type { Evidence } from "../../engine/ports";
import { computeEdits, inOrder, type PlaybookEdit } from "../../playbook/edit";
import { lineEndNear } from "../../playbook/lines";
import { lessCounts, sumCounts } from "../../playbook/measure";
import { idNumber } from "../../playbook/syntax";
import type { Bullet, Counts, PlacedBullet, TextEdit } from "../../playbook/types";
import type { LedgerRecord } from "../../store/records";
import { countsOf, savingCounts, type ProjectState } from "./state";

export interface Addition extends Bullet {
  /** The rule's key, if the ledger knows the rule. */
  key?: string;
  /** The waiting votes that its counts include. */
  voteIds?: string[];
  evidence?: Evidence[];
}

export interface Removal {
  bullet: PlacedBullet;
  reason: string;
  /** The bullet that takes it in, with its counts. */
  into?: PlacedBullet;
}

/** The difference between two texts, to be made in the file as it is by then. No text means no file. */
export interface FileChange {
  /** From the workspace. */
  path: string;
  before?: string;
  after?: string;
}

export interface Change extends Pick<PlaybookEdit, "rename" | "rewrite"> {
  /** For the history. */
  summary: string;
  /** The keys of the proposals that it accepts. */
  accepted?: string[];
  add?: Addition[];
  remove?: Removal[];
  /** Counts to take off bullets, as when a merge is taken back. */
  deduct?: (Counts & { bullet: PlacedBullet })[];
  /** Moves of the user's own words into the playbook, which only their own command makes. */
  ownEdits?: TextEdit[];
  /** Fixed text of ours, for the top of a personal file. */
  heading?: string;
  files?: FileChange[];
  /** They land with the write's own record. */
  records?: LedgerRecord[];
  /** The id of the write that it takes back. */
  undoes?: string;
  /** The whole file, in place of the edits' result, if it has the same bullets. */
  preferredText?: string;
}

const touchedBy = ({ remove = [], rewrite = [] }: Change): PlacedBullet[] => [
  ...remove.flatMap(({ bullet, into }) => (into ? [bullet, into] : [bullet])),
  ...rewrite.map(({ bullet }) => bullet),
];

/** One that would touch a bullet again is left out, since its reason was about the bullet as it stood. */
export function combine(changes: Change[], summary: string): Change {
  const touched = new Set<PlacedBullet>();
  const fitting = changes.filter((change) => {
    const bullets = touchedBy(change);
    if (bullets.some((bullet) => touched.has(bullet))) return false;
    for (const bullet of bullets) touched.add(bullet);
    return true;
  });
  const all = <Name extends "accepted" | "add" | "remove" | "rewrite" | "files">(
    name: Name,
  ): NonNullable<Change[Name]>[number][] =>
    fitting.flatMap((change): readonly NonNullable<Change[Name]>[number][] => change[name] ?? []);
  return {
    summary,
    accepted: all("accepted"),
    add: all("add"),
    remove: all("remove"),
    rewrite: all("rewrite"),
    files: all("files"),
  };
}

/** The counts that bullets are to have, with the votes that are waiting. */
export function recountsOf(state: ProjectState, { remove = [], deduct = [] }: Change): Map<PlacedBullet, Counts> {
  const recounts = new Map(savingCounts(state).map(({ bullet, counts }) => [bullet, counts]));
  const countsFor = (bullet: PlacedBullet): Counts => recounts.get(bullet) ?? bullet;
  for (const { bullet, into } of remove)
    if (into) recounts.set(into, sumCounts([countsFor(into), countsOf(bullet, state)]));
  for (const owed of deduct) recounts.set(owed.bullet, lessCounts(countsFor(owed.bullet), [owed]));
  for (const { bullet } of remove) recounts.delete(bullet);
  return recounts;
}

/** Every addition takes `ace:next` to a value that no other write has, so that a deletion by hand never looks like an undo. */
function unusedCounter({ playbook, ledger, stands }: ProjectState, add: Addition[]): number {
  const used = new Set([...ledger.writes.values()].filter(stands).map(({ next }) => next)).add(playbook.counter?.value);
  let next = add.reduce((next, { id }) => Math.max(next, idNumber(id) + 1), playbook.nextNumber);
  while (used.has(next)) next++;
  return next;
}

export function editsOf(state: ProjectState, change: Change): TextEdit[] {
  const { playbook } = state;
  const { add = [], remove = [], rename, rewrite, ownEdits = [], heading } = change;
  const edit = {
    add,
    rename,
    rewrite,
    remove: remove.map(({ bullet }) => bullet),
    recount: [...recountsOf(state, change)].map(([bullet, counts]) => ({ bullet, counts })),
    nextNumber: add.length > 0 ? unusedCounter(state, add) : undefined,
  };
  const top = Number(playbook.text.startsWith("\uFEFF"));
  const headings = heading
    ? [{ start: top, end: top, text: heading.replaceAll("\n", lineEndNear(playbook.text, 0)) }]
    : [];
  return inOrder([...headings, ...ownEdits, ...computeEdits(playbook, edit)]);
}
