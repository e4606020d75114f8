// What is known about one bullet in the file.
import { bulletTokens, rankOf } from "../../playbook/measure";
import type { Bullet, PlacedBullet } from "../../playbook/types";
import { plural } from "../../protocol/format";
import type { BulletView, QuoteView } from "../../protocol/views";
import { bulletKey } from "../../playbook/keys";
import { countsOf, type ProjectState } from "../project/state";
import { bestQuote, recurrence } from "./violations";
import { verdictsOf, type Verdicts } from "./verdicts";

const NAMED_SOURCES = 3;

export interface BulletFacts extends Bullet, Verdicts {
  /** Its `bulletKey`. */
  key: string;
  rank: number;
  total: number;
  tokens: number;
  unsavedVotes: number;
  origin: { learned: boolean; summary: string; lesson?: string; quote?: QuoteView };
  /** Whether its mistake has come back since it was accepted. */
  since?: string;
}

export function describeBullet(state: ProjectState, bullet: PlacedBullet): BulletFacts {
  const { bullets } = state.playbook;
  const { helpful, harmful } = countsOf(bullet, state);
  return {
    ...bullet,
    ...verdictsOf(state, bullet),
    helpful,
    harmful,
    key: bulletKey(bullet),
    rank: rankOf(
      { helpful, harmful },
      bullets.map((other) => countsOf(other, state)),
    ),
    total: bullets.length,
    tokens: bulletTokens(bullet),
    unsavedVotes: state.unsaved.get(bullet)?.voteIds.length ?? 0,
    origin: originOf(state, bullet),
    since: describeRecurrence(recurrence(state, bullet)),
  };
}

export function bulletView(state: ProjectState, bullet: PlacedBullet): BulletView {
  const { id, section, content, line } = bullet;
  const { helpful, harmful } = countsOf(bullet, state);
  return { id, section, helpful, harmful, content, tokens: bulletTokens(bullet), line, ...verdictsOf(state, bullet) };
}

function originOf(state: ProjectState, bullet: PlacedBullet): BulletFacts["origin"] {
  const proposal = state.ledger.proposals.get(state.rules.keyOf(bullet));
  if (proposal?.counts && proposal.evidence.length === 0)
    return { learned: false, summary: `Imported on ${proposal.at.slice(0, 10)}.` };
  if (!proposal) return { learned: false, summary: "Written by hand, or learned on another machine." };
  const { evidence, content, at } = proposal;
  const learned = `Learned on ${at.slice(0, 10)}`;
  const edited = content === bullet.content ? "" : " Edited since.";
  const sources = [...new Map(evidence.map(({ source, label }) => [source, label])).values()];
  const quote = bestQuote(evidence, content);
  if (quote) {
    return { learned: true, summary: `${learned} from ${plural(sources.length, "conversation")}.${edited}`, quote };
  }
  const named = sources.slice(0, NAMED_SOURCES).join(", ") + (sources.length > NAMED_SOURCES ? " and others" : "");
  return {
    learned: true,
    summary: `${learned}${named && ` from ${plural(sources.length, "task")}: ${named}`}.${edited}`,
    lesson: evidence[0]?.cause,
  };
}

function describeRecurrence(counts: ReturnType<typeof recurrence>): string | undefined {
  if (!counts) return undefined;
  if (counts.since === 0) return "No conversation since it was accepted has been read yet.";
  const read = `${plural(counts.since, "conversation")} read since it was accepted`;
  return counts.cameBack > 0
    ? `The mistake came back in ${counts.cameBack} of ${read}.`
    : `The mistake has not come back in ${read}.`;
}
