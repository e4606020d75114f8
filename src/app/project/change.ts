// What one write does to the playbook.
import { computeEdits, inOrder, type PlaybookEdit } from "../../playbook/edit";
import { sumCounts } from "../../playbook/measure";
import type { Bullet, Counts, PlacedBullet, TextEdit } from "../../playbook/types";
import { countsOf, keyOf, savingCounts, type PendingBullet, type ProjectState } from "./state";

/** A merge keeps its first bullet's id and place, with `content` as its text if there is one. */
export interface Settlement {
  kind: "merge" | "retire" | "conflict";
  bullets: PlacedBullet[];
  reason: string;
  content?: string;
}

export interface Write extends Pick<PlaybookEdit, "rename" | "rewrite"> {
  /** For the history. */
  summary: string;
  /** `content` may differ from what was proposed. */
  accept?: PendingBullet[];
  add?: Bullet[];
  settle?: Settlement[];
  /** Counts to take off the bullets with these keys. */
  deduct?: (Counts & { key: string })[];
  /** Changes to the user's own text, which only their own command makes. */
  ownEdits?: TextEdit[];
}

export const removalsOf = ({ settle = [] }: Write): { bullet: PlacedBullet; reason: string; into?: PlacedBullet }[] =>
  settle.flatMap(({ kind, bullets, reason }) =>
    kind === "merge"
      ? bullets.slice(1).map((bullet) => ({ bullet, reason, into: bullets[0] }))
      : bullets.map((bullet) => ({ bullet, reason })),
  );

export const rewritesOf = ({ settle = [], rewrite = [] }: Write): Required<PlaybookEdit>["rewrite"] => [
  ...rewrite,
  ...settle.flatMap(({ kind, bullets, content }) =>
    kind === "merge" && content !== undefined ? [{ bullet: bullets[0]!, content }] : [],
  ),
];

/** They include the votes that are waiting. */
export function editsOf(state: ProjectState, write: Write): TextEdit[] {
  const { accept = [], add = [], settle = [], deduct = [], rename, ownEdits = [] } = write;
  const recount = new Map(savingCounts(state).map(({ bullet, counts }) => [bullet, counts]));
  for (const { kind, bullets } of settle) {
    if (kind === "merge") recount.set(bullets[0]!, sumCounts(bullets.map((bullet) => countsOf(bullet, state))));
  }
  for (const bullet of deduct.length > 0 ? state.playbook.bullets : []) {
    const key = keyOf(bullet, state.ledger);
    const [has, owes] = [countsOf(bullet, state), sumCounts(deduct.filter((owed) => owed.key === key))];
    recount.set(bullet, {
      helpful: Math.max(0, has.helpful - owes.helpful),
      harmful: Math.max(0, has.harmful - owes.harmful),
    });
  }
  const change = {
    add: [...accept, ...add],
    rename,
    rewrite: rewritesOf(write),
    remove: removalsOf(write).map(({ bullet }) => bullet),
    recount: [...recount].map(([bullet, counts]) => ({ bullet, counts })),
  };
  return inOrder([...ownEdits, ...computeEdits(state.playbook, change)]);
}
