// The file and the ledger, read together. Nothing here is stored, so an undo or a checkout needs no repair.
import type { PlaybookEdit } from "../../playbook/edit";
import { netScore, sumCounts } from "../../playbook/measure";
import type { Counts, PlacedBullet, Playbook } from "../../playbook/types";
import type { LedgerState, ProposedBullet, Write } from "../../store/ledger-state";
import { fatesOf, type Fate } from "./fates";
import { headOf, writesUpTo } from "./held-writes";
import { indexRules, type KeyedWording, type RuleIndex } from "./rule-index";
import type { Whereabouts } from "./whereabouts";

/** Votes that no counter holds yet. */
export interface UnsavedVotes extends Counts {
  voteIds: string[];
}

export interface PendingBullet extends ProposedBullet, UnsavedVotes {}

/** What the file and the ledger cannot tell by themselves. */
export interface Surroundings {
  worktree?: string;
  branch?: string;
  whereabouts: Whereabouts;
  /** The keys of the proposals that another file holds. */
  placed: Set<string>;
}

export interface ProjectState {
  playbook: Playbook;
  ledger: LedgerState;
  surroundings: Surroundings;
  rules: RuleIndex;
  /** The newest of our writes that the file holds. */
  head: string | null;
  /** That write and those before it, newest first. */
  writes: Write[];
  /** The other writes, of which the ledger does not say yet what became. */
  untraced: Write[];
  /** False for a write that was reverted before a commit or another worktree kept it. */
  stands: (write: Write) => boolean;
  /** By rule, for those that have left the file. */
  fates: Map<string, Fate>;
  /** By rule. */
  waiting: Map<string, UnsavedVotes>;
  /** Those of `waiting` that are for bullets in the file. */
  unsaved: Map<PlacedBullet, UnsavedVotes>;
  pending: PendingBullet[];
}

const NO_VOTES: UnsavedVotes = { helpful: 0, harmful: 0, voteIds: [] };

/** The rule that has taken in a merged one, however many merges ago, or the first on the way that `stops`. */
export function heirOf(fates: Map<string, Fate>, key: string, stops?: (key: string) => boolean): string {
  const seen = new Set<string>();
  for (let fate = fates.get(key); fate?.kind === "merged" && !seen.has(key) && !stops?.(key); fate = fates.get(key)) {
    seen.add(key);
    key = fate.into;
  }
  return key;
}

/** A vote is saved once, on one branch, and reaches the others through git. */
function waitingVotes(ledger: LedgerState, standing: Write[], fates: Map<string, Fate>): Map<string, UnsavedVotes> {
  const saved = new Set(standing.flatMap(({ votes }) => votes));
  const tallies = new Map<string, UnsavedVotes>();
  for (const [id, { bullet, tag }] of ledger.votes) {
    if (saved.has(id)) continue;
    const key = heirOf(fates, bullet);
    const tally = tallies.get(key) ?? { ...NO_VOTES, voteIds: [] };
    tallies.set(key, tally);
    tally[tag]++;
    tally.voteIds.push(id);
  }
  return tallies;
}

export function deriveState(
  playbook: Playbook,
  ledger: LedgerState,
  surroundings: Surroundings,
  onNewKey?: (wording: KeyedWording) => void,
): ProjectState {
  const { worktree, branch, whereabouts, placed } = surroundings;
  // On a branch that never had a rule, the line with its id is someone else's.
  const mayBeReworded = (key: string): boolean =>
    whereabouts.rulesOnThisBranch.has(key) || !whereabouts.rulesOnAnyBranch.has(key);
  const rules = indexRules(playbook, ledger, { mayBeReworded, onNewKey });
  const head = headOf(playbook, rules, ledger, ledger.heads.get(worktree) ?? null, branch);
  const held = writesUpTo(ledger, head);
  const stands = (write: Write): boolean =>
    held.has(write) ||
    ledger.traces.get(write.id) === "committed" ||
    (!ledger.traces.has(write.id) &&
      (whereabouts.committed.has(write.id) || whereabouts.inOtherWorktrees.has(write.id)));
  const all = [...ledger.writes.values()];
  const fates = fatesOf({ playbook, ledger, rules, held, stands, ...surroundings });
  const standing = all.filter(stands);
  const waiting = waitingVotes(ledger, standing, fates);
  const undone = new Set(standing.map(({ undoes }) => undoes));
  const replaced = new Set(standing.flatMap(({ id, replaced = [] }) => (undone.has(id) ? [] : replaced)));

  const unsaved = new Map<PlacedBullet, UnsavedVotes>();
  for (const [key, votes] of waiting) {
    const bullet = rules.bulletOf(key);
    if (bullet) unsaved.set(bullet, votes);
  }
  const pending = [...ledger.proposals.values()].flatMap((proposal): PendingBullet[] => {
    const { key, from, counts = NO_VOTES } = proposal;
    const fate = fates.get(key);
    const isDecided =
      fate?.kind === "retired" || fate?.kind === "merged" || ledger.rejections.has(key) || placed.has(key);
    if (isDecided || replaced.has(key) || from || rules.bulletOf(key)) return [];
    return [withWaiting({ ...proposal, ...sumCounts([fate?.kind === "undone" ? fate.bullet : counts]) }, waiting)];
  });
  const untraced = all.filter((write) => !held.has(write) && !ledger.traces.has(write.id));
  return {
    playbook,
    ledger,
    surroundings,
    rules,
    head,
    writes: [...held],
    untraced,
    stands,
    fates,
    waiting,
    unsaved,
    pending,
  };
}

/** A rule that is not in the file, with the votes that wait for it added to its counts. */
export function withWaiting<Rule extends Counts & { key: string }>(
  rule: Rule,
  waiting: ProjectState["waiting"],
): Rule & UnsavedVotes {
  const votes = waiting.get(rule.key) ?? NO_VOTES;
  return { ...rule, ...sumCounts([rule, votes]), voteIds: votes.voteIds };
}

/** Only git can say where what has left the file has gone, and whose a reworded line is. Gives the earliest time in doubt. */
export function lostSince({ untraced, fates, rules, ledger }: ProjectState): number | undefined {
  const missing = [...fates].flatMap(([key, fate]) =>
    (fate.kind === "retired" ? fate.isUnrecorded : fate.kind !== "merged") ? key : [],
  );
  const events = [...missing, ...rules.edited].flatMap((key) => ledger.events.get(key)?.[0] ?? []);
  const times = [...untraced, ...events].map(({ at }) => Date.parse(at) || Date.now());
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
}

/** Whether a proposal with this text is in the file, or has left it by a later decision. */
export function hasTaken({ ledger, rules, fates, playbook }: ProjectState, text?: string): boolean {
  const keys = [...ledger.proposals.values()].flatMap(({ key, content }) => (content === text ? key : []));
  return (
    playbook.bullets.some(({ content }) => content === text) ||
    keys.some((key) => rules.bulletOf(key) ?? ["retired", "merged"].includes(fates.get(key)?.kind ?? ""))
  );
}

/** When a bullet last entered the file by an acceptance. */
export function acceptedAt({ ledger, rules }: ProjectState, bullet: PlacedBullet): string | undefined {
  const key = rules.keyOf(bullet);
  return ledger.events.get(key)?.findLast(({ write }) => write.accepted.includes(key))?.at;
}

export function countsOf(bullet: PlacedBullet, { unsaved }: ProjectState): Counts {
  const votes = unsaved.get(bullet);
  return votes ? sumCounts([bullet, votes]) : bullet;
}

export const savingCounts = (state: ProjectState): Required<PlaybookEdit>["recount"] =>
  [...state.unsaved.keys()].map((bullet) => ({ bullet, counts: countsOf(bullet, state) }));

export const doesHarm = (counts: Counts): boolean => netScore(counts) < 0;

export const nextNumber = ({ playbook, ledger }: ProjectState): number =>
  Math.max(playbook.nextNumber, ledger.nextNumber);
