// What the ledger keeps of a write: enough to recognise it in any later text, and to take it back.
import { randomUUID } from "node:crypto";
import { bulletKey } from "../../playbook/keys";
import { lessCounts, sumCounts } from "../../playbook/measure";
import { formatId, idPrefix } from "../../playbook/syntax";
import type { Playbook } from "../../playbook/types";
import type { Write } from "../../store/ledger-state";
import type { LedgerRecord } from "../../store/records";
import { recountsOf, type Addition, type Change, type FileChange } from "./change";
import { fingerprint, sameCounts } from "./held-writes";
import type { KeyedWording } from "./rule-index";
import { countsOf, nextNumber, type ProjectState } from "./state";

const NO_COUNTS = { helpful: 0, harmful: 0 };

const keyOfAddition = (bullet: Addition): string => bullet.key ?? bulletKey(bullet);

/** Gives a new id to each pending proposal whose id the file has taken meanwhile, and reserves the file's ids. */
export function resolveIdClashes(state: ProjectState): LedgerRecord[] {
  const { playbook, pending, ledger } = state;
  const taken = new Set(pending.length > 0 ? playbook.bullets.map(({ id }) => id) : []);
  const clashing = pending.filter(({ id }) => taken.has(id));
  return [
    ...(playbook.nextNumber > ledger.nextNumber ? [{ type: "ids", next: playbook.nextNumber } as const] : []),
    ...clashing.map(
      ({ key, id }, index) =>
        ({ type: "renumbered", key, id: formatId(idPrefix(id), nextNumber(state) + index) }) as const,
    ),
  ];
}

/** What was worked out from the text and from git, stored while it is still plain to see. */
export function findingsOf({ untraced, surroundings, rules, ledger }: ProjectState): LedgerRecord[] {
  const { committed, inOtherWorktrees } = surroundings.whereabouts;
  const ids = untraced.map(({ id }) => id);
  const traced = {
    committed: ids.filter((id) => committed.has(id)),
    reverted: ids.filter((id) => !committed.has(id) && !inOtherWorktrees.has(id)),
  };
  const edited = [...rules.known].filter(([{ content }, key]) => ledger.wordings.get(key)?.content !== content);
  return [
    ...(traced.committed.length + traced.reverted.length > 0 ? [{ type: "traced", ...traced } as const] : []),
    ...wordingRecords(
      edited.map(([{ id, content }, key]) => ({ key, id, content })),
      ledger,
    ),
  ];
}

const wordingRecords = (wordings: KeyedWording[], ledger: ProjectState["ledger"]): LedgerRecord[] =>
  wordings
    .filter((wording) => {
      const known = ledger.wordings.get(bulletKey(wording));
      return known?.key !== wording.key || known.content === undefined;
    })
    .map(({ key, id, content }) => ({ type: "worded", key, id, content }));

/** The write is the last record. */
export function recordsOf(
  state: ProjectState,
  change: Change,
  after: Playbook,
  files: FileChange[],
): [...LedgerRecord[], Write] {
  const { playbook, ledger, rules, head, surroundings } = state;
  const {
    summary,
    accepted = [],
    add = [],
    remove = [],
    rename = [],
    rewrite = [],
    deduct = [],
    records = [],
    undoes,
  } = change;
  const { keyOf } = rules;
  const recounts = [...recountsOf(state, change)];
  const [isAccepted, isAdded] = [new Set(accepted), new Set(add.map(keyOfAddition))];
  const wordings = [
    ...add.map((bullet) => ({ ...bullet, key: keyOfAddition(bullet) })),
    ...rename.map(({ bullet, id }) => ({ ...bullet, id, key: keyOf(bullet) })),
    ...[...rewrite.map(({ bullet }) => bullet), ...recounts.map(([bullet]) => bullet)].map((bullet) => ({
      ...bullet,
      key: keyOf(bullet),
    })),
    ...rewrite.map(({ bullet, content }) => ({ ...bullet, content, key: keyOf(bullet) })),
  ];
  const write: Write = {
    type: "wrote",
    id: randomUUID(),
    parent: head,
    summary,
    before: fingerprint(playbook),
    after: fingerprint(after),
    accepted,
    added: add.map(keyOfAddition).filter((key) => !isAccepted.has(key)),
    replaced: accepted.filter((key) => ledger.proposals.has(key) && !isAdded.has(key)),
    aliases: [],
    votes: [...state.unsaved.values(), ...add].flatMap(({ voteIds = [] }) => voteIds),
    recounted: [
      ...recounts.map(([bullet, to]) => ({ key: keyOf(bullet), from: sumCounts([bullet]), to })),
      ...add.map((bullet) => ({ key: keyOfAddition(bullet), from: NO_COUNTS, to: sumCounts([bullet]) })),
    ].filter(({ from, to }) => !sameCounts(from, to)),
    reworded: rewrite
      .filter(({ bullet, content }) => content !== bullet.content)
      .map(({ bullet }) => ({ key: keyOf(bullet), content: bullet.content })),
    removed: remove.map(({ bullet, reason, into }) => {
      const { id, section, content } = bullet;
      return {
        key: keyOf(bullet),
        id,
        section,
        content,
        ...lessCounts(
          countsOf(bullet, state),
          deduct.filter((owed) => owed.bullet === bullet),
        ),
        reason,
        into: into && keyOf(into),
      };
    }),
    deleted: [...state.fates.values()].flatMap((fate) =>
      fate.kind === "retired" && fate.isUnrecorded && fate.bullet.id ? fate.bullet : [],
    ),
    files,
    next: after.counter && after.counter.value > (playbook.counter?.value ?? 0) ? after.counter.value : undefined,
    branch: surroundings.branch,
    undoes,
    at: new Date().toISOString(),
  };
  return [...records, ...wordingRecords(wordings, ledger), { type: "ids", next: after.nextNumber }, write];
}
