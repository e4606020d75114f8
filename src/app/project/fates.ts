// What became of the rules that have been in the file and are not in it now.
import { sumCounts } from "../../playbook/measure";
import type { Bullet, Counts, Playbook } from "../../playbook/types";
import type { LedgerState, RuleEvent, Write } from "../../store/ledger-state";
import { predates } from "./held-writes";
import type { RuleIndex } from "./rule-index";
import type { Whereabouts } from "./whereabouts";

export const DELETED_BY_HAND = "You deleted it by hand.";

/** With the counts that it had as it left. */
export type GoneBullet = Bullet & { key: string; reason: string; at: string };

export type Fate =
  /** `isUnrecorded` marks a deletion by hand that the next write is to record. */
  | { kind: "retired"; bullet: GoneBullet; isUnrecorded?: boolean }
  | { kind: "merged"; bullet: GoneBullet; into: string }
  /** Its acceptance was taken back, so a proposal is pending again. */
  | { kind: "undone"; bullet: GoneBullet }
  /** It was accepted on a branch that this one lacks. */
  | { kind: "elsewhere" };

export interface FateSources {
  playbook: Playbook;
  ledger: LedgerState;
  rules: RuleIndex;
  /** The writes that the file holds, newest first. */
  held: Set<Write>;
  /** A write stands unless it was reverted before anything kept it. */
  stands: (write: Write) => boolean;
  whereabouts: Whereabouts;
  branch?: string;
}

/** A branch that never had the rule looks like one from which it was deleted, and only git can tell them apart. */
function wasDeletedHere(key: string, entries: Write[], { playbook, held, whereabouts, branch }: FateSources): boolean {
  const entry = entries.findLast((write) => held.has(write));
  if (entry && (entry.branch === branch || !whereabouts.rulesOnAnyBranch.has(key))) return true;
  return whereabouts.rulesOnThisBranch.has(key) && entries.some((write) => !predates(playbook, write));
}

function lastCounts(key: string, entry: Write, { ledger, held, whereabouts }: FateSources): Counts {
  const isHere = (write: Write): boolean =>
    write === entry || held.has(write) || whereabouts.onThisBranch.has(write.id);
  const writes = [...ledger.writes.values()].filter(isHere).reverse();
  const recount = writes.flatMap(({ recounted = [] }) => recounted).find((recount) => recount.key === key);
  if (recount) return recount.to;
  // Format 1 recorded the votes that a write saved, but not the counts.
  const votes = [...new Set(writes.flatMap(({ votes }) => votes))].flatMap((id) => ledger.votes.get(id) ?? []);
  const own = votes.filter(({ bullet }) => bullet === key);
  return sumCounts(own.map(({ tag }) => ({ helpful: Number(tag === "helpful"), harmful: Number(tag === "harmful") })));
}

function deletionOf(key: string, events: RuleEvent[], sources: FateSources): Fate | undefined {
  const { ledger } = sources;
  const lastExit = events.findLastIndex(({ gone }) => gone);
  const entries = events.slice(lastExit + 1).map(({ write }) => write);
  const entry = entries.at(-1);
  if (!entry || !wasDeletedHere(key, entries, sources)) return undefined;
  const wording = [...ledger.wordings.values()].findLast((known) => known.key === key && known.content !== undefined);
  const section = (events[lastExit]?.gone ?? ledger.proposals.get(key))?.section ?? "";
  const text = { id: wording?.id ?? "", content: wording?.content ?? "", section };
  const bullet = { key, ...text, ...lastCounts(key, entry, sources), reason: DELETED_BY_HAND, at: entry.at };
  return { kind: "retired", bullet, isUnrecorded: true };
}

function fateOf(key: string, events: RuleEvent[], sources: FateSources): Fate {
  const { held, whereabouts } = sources;
  const isHere = ({ write }: RuleEvent): boolean => held.has(write) || whereabouts.onThisBranch.has(write.id);
  // What this branch has taken out stays out, whatever another branch has put back.
  const last = [events.at(-1)!, events.findLast(isHere)].find((event) => event?.gone) ?? events.at(-1)!;
  const { write, gone, at } = last;
  const bullet = gone && { ...gone, at };
  if (bullet?.into) return { kind: "merged", bullet, into: bullet.into };
  const isUndone = gone && write.undoes && write.removed.includes(gone);
  if (bullet && !isUndone) return { kind: "retired", bullet };
  // A retirement holds on every branch that lacks the rule, but what another branch accepts or undoes does not.
  const here = events.filter((event) => !event.gone || isHere(event));
  const isUndoneHere = bullet && isHere(last);
  return (
    (isUndoneHere ? undefined : deletionOf(key, here, sources)) ??
    (bullet ? { kind: "undone", bullet } : { kind: "elsewhere" })
  );
}

export function fatesOf(sources: FateSources): Map<string, Fate> {
  const { ledger, rules, stands } = sources;
  const fates = new Map<string, Fate>();
  for (const [key, all] of ledger.events) {
    const events = rules.bulletOf(key) ? [] : all.filter(({ write }) => stands(write));
    if (events.length > 0) fates.set(key, fateOf(key, events, sources));
  }
  return fates;
}
