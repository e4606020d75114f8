// The file and the ledger, read together. Nothing here is stored, so an undo or a checkout needs no repair.
import { hasGap } from "../../engine/curation/admission";
import { digest } from "../../base/digest";
import { onceForEach } from "../../base/recent";
import type { TidyProposal } from "../../engine/tidy/proposals";
import type { RecordOf } from "../../store/records";
import type { PlaybookEdit } from "../../playbook/edit";
import { netScore, sumCounts } from "../../playbook/measure";
import { ownRules, type OwnRule } from "../../playbook/own-rules";
import type { Counts, PlacedBullet, Playbook } from "../../playbook/types";
import { bulletKey, idInKey } from "../../playbook/keys";
import { type LedgerState, type ProposedBullet } from "../../store/ledger-state";

export interface UnsavedVotes extends Counts {
  ids: string[];
}

export interface PendingBullet extends ProposedBullet, UnsavedVotes {
  /** The bullet that accepting it retires. */
  retires?: PlacedBullet;
  /** The user's own rule that it goes against. */
  contradicts?: OwnRule;
}

/** `bullets` are its members, in the order of the file. */
export type PendingTidy = TidyProposal & { bullets: PlacedBullet[] };

export interface ProjectState {
  playbook: Playbook;
  ledger: LedgerState;
  /** The newest of our writes that the file holds. */
  head: string | null;
  /** The keys of the proposals that those writes brought in. */
  accepted: Set<string>;
  /** Votes that the file's counters do not hold yet. */
  unsaved: Map<PlacedBullet, UnsavedVotes>;
  pending: PendingBullet[];
  upkeep: PendingTidy[];
  /** Those that the file holds, newest first. */
  writes: RecordOf<"wrote">[];
}

/** Changes with the playbook, but not with the user's own text or with line ends. */
export const fingerprint = onceForEach(({ text, region }: Playbook): string =>
  digest(region ? text.slice(region.start, region.end).replaceAll("\r", "") : ""),
);

/** A playbook that we have never seen was edited by hand, on top of the write that the file last held. */
export function headOf(playbook: Playbook, ledger: LedgerState): string | null {
  const known = ledger.versions.size > 0 ? ledger.versions.get(fingerprint(playbook)) : undefined;
  return known === undefined ? ledger.head : known;
}

export function keyOf(bullet: { id: string; content: string }, ledger: LedgerState): string {
  const key = bulletKey(bullet);
  return ledger.aliases.get(key) ?? key;
}

/** When a bullet last entered the file by an acceptance. */
export function acceptedAt({ ledger }: ProjectState, bullet: { id: string; content: string }): string | undefined {
  const key = keyOf(bullet, ledger);
  return [...ledger.writes.values()].findLast(({ accepted }) => accepted.includes(key))?.at;
}

export function deriveState(playbook: Playbook, ledger: LedgerState): ProjectState {
  const head = headOf(playbook, ledger);
  const accepted = new Set<string>();
  const savedVotes = new Set<string>();
  const writes = new Set<RecordOf<"wrote">>();
  for (
    let write = ledger.writes.get(head ?? "");
    write && !writes.has(write);
    write = ledger.writes.get(write.parent ?? "")
  ) {
    writes.add(write);
    for (const key of write.accepted) accepted.add(key);
    for (const id of write.votes) savedVotes.add(id);
  }

  const tallies = new Map<string, UnsavedVotes>();
  for (const [id, { bullet, tag }] of ledger.votes) {
    if (savedVotes.has(id)) continue;
    const tally = tallies.get(bullet) ?? { helpful: 0, harmful: 0, ids: [] };
    tallies.set(bullet, tally);
    tally[tag]++;
    tally.ids.push(id);
  }

  // Hashing every bullet would be felt while typing, so ids narrow the search first.
  const votedIds = new Set([...tallies.keys(), ...ledger.aliases.keys()].map(idInKey));
  const unsaved = new Map<PlacedBullet, UnsavedVotes>();
  for (const bullet of playbook.bullets) {
    const key = votedIds.has(bullet.id) ? keyOf(bullet, ledger) : undefined;
    const tally = key && tallies.get(key);
    if (!tally) continue;
    unsaved.set(bullet, tally);
    tallies.delete(key);
  }

  const open = [...ledger.proposals.values()].filter(({ key }) => !accepted.has(key) && !ledger.rejections.has(key));
  const lengths = new Set(open.map(({ content }) => content.length));
  const inFile = new Set(
    playbook.bullets.filter(({ content }) => lengths.has(content.length)).map(({ content }) => content),
  );
  const pending = open
    .filter(({ content }) => !inFile.has(content))
    .map((proposal) => withOpponent(withVotes(proposal, tallies.get(proposal.key)), playbook));
  const upkeep = stillApplying(
    playbook,
    ledger.upkeep.filter(({ key }) => !ledger.rejections.has(key)),
  );
  return { playbook, ledger, head, accepted, unsaved, pending, upkeep, writes: [...writes] };
}

function withVotes(proposal: ProposedBullet, votes: UnsavedVotes = { helpful: 0, harmful: 0, ids: [] }): PendingBullet {
  return { ...proposal, ...sumCounts([votes, proposal.counts ?? { helpful: 0, harmful: 0 }]), ids: votes.ids };
}

function withOpponent(proposal: PendingBullet, playbook: Playbook): PendingBullet {
  const { replaces } = proposal;
  if (!replaces) return proposal;
  const retires = playbook.bullets.find(({ content }) => content === replaces);
  return { ...proposal, retires, contradicts: ownRules(playbook).find(({ text }) => text === replaces) };
}

/** A suggestion lapses once any of its bullets has changed or gone. */
function stillApplying({ bullets }: Playbook, items: TidyProposal[]): PendingTidy[] {
  const byId = new Map<string, PlacedBullet[]>(items.flatMap(({ members }) => members.map(({ id }) => [id, []])));
  for (const bullet of items.length > 0 ? bullets : []) byId.get(bullet.id)?.push(bullet);
  return items.flatMap((item) => {
    const found = item.members.map(({ id, key }) => byId.get(id)!.filter((bullet) => bulletKey(bullet) === key));
    const members = [...new Set(found.flat())].sort((a, b) => a.line - b.line);
    const isWhole = found.every(({ length }) => length > 0) && (item.kind !== "merge" || members.length > 1);
    return isWhole ? [{ ...item, bullets: members }] : [];
  });
}

export function countsOf(bullet: PlacedBullet, { unsaved }: ProjectState): Counts {
  const votes = unsaved.get(bullet);
  return votes ? sumCounts([bullet, votes]) : bullet;
}

export const savingCounts = (state: ProjectState): Required<PlaybookEdit>["recount"] =>
  [...state.unsaved.keys()].map((bullet) => ({ bullet, counts: countsOf(bullet, state) }));

export const doesHarm = (counts: Counts): boolean => netScore(counts) < 0;

/** One that goes against the user's own text would leave the file saying both, so it takes a decision of its own. */
export const isInAcceptAll = (proposal: PendingBullet): boolean =>
  proposal.standing !== "no-gain" && !doesHarm(proposal) && !proposal.contradicts && !hasGap(proposal);

export const nextNumber = ({ playbook, ledger }: ProjectState): number =>
  Math.max(playbook.nextNumber, ledger.nextNumber);
