// Runs and changes, as a list.
import type { PastRun } from "../../protocol/views";
import type { Write } from "../../store/ledger-state";
import type { ProjectState } from "../project/state";
import { describeRun } from "../runs/past-runs";

const KEY_LENGTH = 8;

/** `key` is what `undo` takes. */
export type HistoryEntry =
  /** An acceptance that changed other files. */
  | { type: "harness"; summary: string; key: string; at: string }
  | { type: "placement"; summary: string; key: string; at: string; undone: boolean }
  | ({ type: "run" } & Omit<PastRun, "stale">)
  /** `version` is the playbook as the change left it. */
  | { type: "change"; summary: string; version: string; at: string; undone: boolean; key?: string };

export const undoKeyOf = ({ id, accepted, files }: Write): string =>
  files?.length ? accepted[0]! : `change-${id.slice(0, KEY_LENGTH)}`;

/** The acceptances that have not been taken back, oldest first. */
export function acceptances({ ledger, stands }: ProjectState): Write[] {
  const standing = [...ledger.writes.values()].filter(stands);
  const undone = new Set(standing.map(({ undoes }) => undoes));
  return standing.filter(({ id, accepted }) => accepted.length > 0 && !undone.has(id));
}

/** Whether an undo would find anything of it in this branch's files. */
const showsHere = ({ accepted, added = [], removed, files = [] }: Write, { rules }: ProjectState): boolean =>
  files.length > 0 || [...accepted, ...added].some(rules.bulletOf) || removed.some(({ key }) => !rules.bulletOf(key));

/** A playbook that differs from what the last change left was edited by hand, and is listed too. */
function changesOf(state: ProjectState): HistoryEntry[] {
  const inForce = new Set(acceptances(state));
  const versions = new Set<string>();
  return [...state.ledger.writes.values()].flatMap((write): HistoryEntry[] => {
    const { summary, before, after, accepted, files, at } = write;
    const key = inForce.has(write) && showsHere(write, state) ? undoKeyOf(write) : undefined;
    if (key && files?.length) return [{ type: "harness", key, summary, at }];
    const start = versions.size === 0 ? "Before the first change" : "Edited by hand";
    const earlier = versions.has(before) ? [] : [{ summary: start, version: before, undone: false }];
    versions.add(before).add(after);
    const undone = !state.stands(write) || (accepted.length > 0 && !inForce.has(write));
    return [...earlier, { summary, version: after, undone, key }].map((entry) => ({ type: "change", at, ...entry }));
  });
}

/** Newest first. */
export function history(state: ProjectState): HistoryEntry[] {
  const { runs, harness, placements, proposals } = state.ledger;
  const entries: HistoryEntry[] = [
    ...[...runs.values()].map((run) => ({ type: "run", ...describeRun(run) }) as const),
    ...changesOf(state),
    ...[...harness.values()].flatMap(({ key, applied, edits }) =>
      applied ? [{ type: "harness", key, summary: `Accepted ${edits.at(-1)!.component}`, at: applied } as const] : [],
    ),
    ...[...placements.values()].map(({ key, file, id = proposals.get(key)?.id, at }): HistoryEntry => ({
      type: "placement",
      key,
      summary: `Accepted ${id} into ${file}`,
      at,
      undone: !state.surroundings.placed.has(key),
    })),
  ];
  return entries.reverse().sort((a, b) => (a.at < b.at ? 1 : a.at > b.at ? -1 : 0));
}
