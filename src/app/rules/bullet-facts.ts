// What is known about one bullet in the file.
import { bulletTokens, rankOf } from "../../playbook/measure";
import type { Bullet, PlacedBullet } from "../../playbook/types";
import { plural } from "../../protocol/format";
import type { QuoteView } from "../../protocol/views";
import { bulletKey } from "../../playbook/keys";
import { type ProposedBullet } from "../../store/ledger-state";
import { countsOf, keyOf, type ProjectState } from "../project/state";
import { bestQuote, recurrence } from "./violations";
import { verdictsIn, type Verdicts } from "./verdicts";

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
    ...verdictsIn(state)(bullet),
    helpful,
    harmful,
    key: bulletKey(bullet),
    rank: rankOf(
      { helpful, harmful },
      bullets.map((other) => countsOf(other, state)),
    ),
    total: bullets.length,
    tokens: bulletTokens(bullet),
    unsavedVotes: state.unsaved.get(bullet)?.ids.length ?? 0,
    origin: originOf(state, bullet),
    since: describeRecurrence(recurrence(state, bullet)),
  };
}

/** The proposal that a bullet came from. One that was reworded since is known by its id. */
export function proposalBehind({ ledger, accepted }: ProjectState, bullet: Bullet): ProposedBullet | undefined {
  return (
    ledger.proposals.get(keyOf(bullet, ledger)) ??
    [...ledger.proposals.values()].find(({ id, key }) => id === bullet.id && accepted.has(key))
  );
}

function originOf(state: ProjectState, bullet: Bullet): BulletFacts["origin"] {
  const proposal = proposalBehind(state, bullet);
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
