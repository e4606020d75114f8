// What is known about one bullet in the file.
import { bulletTokens, rankOf } from "../playbook/measure";
import type { Bullet, PlacedBullet } from "../playbook/types";
import { plural } from "../protocol/format";
import { bulletKey, type Proposal } from "../store/ledger-state";
import { countsOf, keyOf, type Review } from "./review";

const NAMED_SOURCES = 3;

export interface BulletFacts extends Bullet {
  /** Its `bulletKey`. */
  key: string;
  rank: number;
  total: number;
  tokens: number;
  unsavedVotes: number;
  origin: { learned: boolean; summary: string; lesson?: string };
}

export function describeBullet(review: Review, bullet: PlacedBullet): BulletFacts {
  const { bullets } = review.playbook;
  const { helpful, harmful } = countsOf(bullet, review);
  return {
    ...bullet,
    helpful,
    harmful,
    key: bulletKey(bullet),
    rank: rankOf(
      { helpful, harmful },
      bullets.map((other) => countsOf(other, review)),
    ),
    total: bullets.length,
    tokens: bulletTokens(bullet),
    unsavedVotes: review.unsaved.get(bullet)?.ids.length ?? 0,
    origin: originOf(review, bullet),
  };
}

/** The proposal that a bullet came from. One that was reworded since is known by its id. */
export function proposalBehind({ state, accepted }: Review, bullet: Bullet): Proposal | undefined {
  return (
    state.proposals.get(keyOf(bullet, state)) ??
    [...state.proposals.values()].find(({ id, key }) => id === bullet.id && accepted.has(key))
  );
}

function originOf(review: Review, bullet: Bullet): BulletFacts["origin"] {
  const proposal = proposalBehind(review, bullet);
  if (!proposal) return { learned: false, summary: "Written by hand, or learned on another machine." };
  const labels = [...new Set(proposal.evidence.map(({ label }) => label))];
  const named = labels.slice(0, NAMED_SOURCES).join(", ") + (labels.length > NAMED_SOURCES ? ", …" : "");
  const edited = proposal.content === bullet.content ? "" : " Edited since.";
  return {
    learned: true,
    summary: `Learned on ${proposal.at.slice(0, 10)} from ${plural(labels.length, "task")}: ${named}.${edited}`.replace(
      "….",
      "…",
    ),
    lesson: proposal.evidence[0]?.cause,
  };
}
