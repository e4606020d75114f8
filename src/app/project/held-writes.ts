// Which of our writes a playbook holds. People undo, check out and edit at any time, so the text has to tell.
import { digest } from "../../base/digest";
import { onceForEach } from "../../base/recent";
import { idInKey } from "../../playbook/keys";
import { idNumber } from "../../playbook/syntax";
import type { Counts, Playbook } from "../../playbook/types";
import type { LedgerState, Write } from "../../store/ledger-state";
import type { RuleIndex } from "./rule-index";

/** Changes with the playbook, but not with the user's own text or with line ends. */
export const fingerprint = onceForEach(({ text, region }: Playbook): string =>
  digest(region ? text.slice(region.start, region.end).replaceAll("\r", "") : ""),
);

export const sameCounts = (a: Counts, b: Counts): boolean => a.helpful === b.helpful && a.harmful === b.harmful;

/** `ace:next` only ever rises, so a playbook with a lower one has never held the write. */
export function predates({ counter, region }: Playbook, { next = 0, accepted, recounted }: Write): boolean {
  if (region && !counter) return false;
  const nextNumber = counter?.value ?? 1;
  // Format 1 did not record the value, but it was above each id that the write added.
  return recounted ? nextNumber < next : accepted.some((key) => idNumber(idInKey(key)) >= nextNumber);
}

/** `ace:next` outweighs all else, since a deletion by hand leaves it as the write set it and an undo does not. */
const BY_COUNTER = 1e6;
/** People delete and reword by hand, but seldom put old counts or words back. */
const BY_OLD_VALUE = 2;

/** Above 0 if the playbook looks more like the write's result than like what came before it. */
function evidenceFor(write: Write, playbook: Playbook, rules: RuleIndex, ledger: LedgerState): number {
  const { accepted, added = [], removed, recounted, reworded = [], next } = write;
  if (predates(playbook, write)) return -BY_COUNTER;
  // Format 1 recorded too little to judge by.
  if (!recounted) return 0;
  // A rule that has left again since says nothing of this write.
  const isLatestFor = (key: string): boolean => ledger.events.get(key)?.at(-1)?.write === write;
  const signs = [
    ...[...accepted, ...added].map((key) => (rules.bulletOf(key) ? 1 : isLatestFor(key) ? -1 : 0)),
    ...removed.map(({ key }) => (rules.bulletOf(key) ? -1 : 1)),
    ...reworded.map(({ key, content }) => (rules.bulletOf(key)?.content === content ? -BY_OLD_VALUE : 0)),
    ...recounted.map(({ key, from, to }) => {
      const bullet = rules.bulletOf(key);
      return !bullet ? 0 : sameCounts(bullet, from) ? -BY_OLD_VALUE : Number(sameCounts(bullet, to));
    }),
  ];
  const hasCounter = next !== undefined && playbook.counter?.value === next;
  return signs.reduce((sum, sign) => sum + sign, hasCounter ? BY_COUNTER : 0);
}

/** The newest write that the playbook holds. One that we have never seen stays at `assumed`, unless another fits better. */
export function headOf(
  playbook: Playbook,
  rules: RuleIndex,
  ledger: LedgerState,
  assumed: string | null,
  branch?: string,
): string | null {
  if (ledger.writes.size === 0) return null;
  const known = ledger.versions.get(fingerprint(playbook));
  if (known !== undefined) return known;
  const fits = new Map<string | null, number>([[null, 0]]);
  for (const write of ledger.writes.values()) {
    const undone = ledger.writes.get(write.undoes ?? "");
    // An undo that gave the old bytes back fits as well as they do.
    const fit =
      undone?.before === write.after
        ? fits.get(undone.parent)
        : (fits.get(write.parent) ?? 0) + evidenceFor(write, playbook, rules, ledger);
    fits.set(write.id, fit ?? 0);
  }
  let best = fits.has(assumed) ? assumed : null;
  // While the branch stays the same, the file cannot have taken up another branch's writes but through a merge.
  const isSameBranch = branch !== undefined && ledger.writes.get(assumed ?? "")?.branch === branch;
  const earlier = writesUpTo(ledger, assumed);
  for (const [id, fit] of fits) {
    const write = ledger.writes.get(id ?? "");
    const isRuledOut =
      write &&
      !earlier.has(write) &&
      (ledger.traces.get(write.id) === "reverted" || (isSameBranch && write.branch !== branch));
    if (fit > fits.get(best)! && !isRuledOut) best = id;
  }
  return best;
}

/** A write and those before it, newest first. */
export function writesUpTo({ writes }: LedgerState, head: string | null): Set<Write> {
  const chain = new Set<Write>();
  // A ledger from a clone could hold a circle.
  for (let write = writes.get(head ?? ""); write && !chain.has(write); write = writes.get(write.parent ?? ""))
    chain.add(write);
  return chain;
}
