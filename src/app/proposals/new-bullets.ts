// Proposals to add a bullet.
import { UserError } from "../../base/errors";
import { hasGap } from "../../engine/curation/admission";
import { isOwnWords } from "../../engine/from-conversations/episode";
import type { Evidence } from "../../engine/ports";
import { idInKey } from "../../playbook/keys";
import { bulletTokens } from "../../playbook/measure";
import { ownRules, type OwnRule } from "../../playbook/own-rules";
import type { PlacedBullet } from "../../playbook/types";
import { keepsFacts, saysTheSame } from "../../playbook/wording";
import type { ProposalView } from "../../protocol/views";
import type { Addition } from "../project/change";
import { doesHarm, type PendingBullet, type ProjectState } from "../project/state";
import { verdictsIn } from "../rules/verdicts";
import { bestQuote } from "../rules/violations";
import { editedText, type Proposal } from "./proposal";

interface Opponents {
  /** The bullet that accepting it retires. */
  retires?: PlacedBullet;
  /** The user's own rule that it goes against. */
  contradicts?: OwnRule;
}

function opponentsOf({ replaces }: PendingBullet, { playbook }: ProjectState): Opponents {
  if (!replaces) return {};
  return {
    retires:
      playbook.bullets.find(({ content }) => content === replaces) ??
      playbook.bullets.find(({ content }) => saysTheSame(content, replaces)),
    contradicts: ownRules(playbook).find(({ text }) => saysTheSame(text, replaces)),
  };
}

export function findPending({ pending }: ProjectState, name: string): PendingBullet {
  const proposal =
    pending.find(({ key, id }) => key === name || id === name) ?? pending.find(({ key }) => idInKey(key) === name);
  if (!proposal) throw new UserError(`${name.split("/")[0]} is not a pending proposal.`);
  return proposal;
}

/** An edit that changes a fact makes another rule, which has not earned the proposal's votes. */
function asEdited(bullet: PendingBullet, content: string): Addition {
  const { id, section, evidence } = bullet;
  return keepsFacts(bullet.content, content)
    ? { ...bullet, content }
    : { id, section, evidence, content, helpful: 0, harmful: 0 };
}

function viewOf(bullet: PendingBullet, { retires, contradicts }: Opponents, inAcceptAll: boolean): ProposalView {
  const { key, id, section, helpful, harmful, content, evidence } = bullet;
  const sourcesOf = (items: Evidence[]): number => new Set(items.map(({ source }) => source)).size;
  return {
    quote: bestQuote(evidence, content),
    key,
    id,
    section,
    helpful,
    harmful,
    content,
    tokens: bulletTokens(bullet),
    standing: doesHarm(bullet) ? "harmful" : bullet.standing,
    inAcceptAll,
    support: sourcesOf(evidence),
    asked: sourcesOf(evidence.filter(({ quote }) => isOwnWords(quote))),
    retires: retires && { id: retires.id, content: retires.content },
    contradicts: contradicts?.text,
    hasGap: hasGap(bullet) || undefined,
  };
}

export function newBulletProposals(state: ProjectState): Proposal[] {
  return state.pending.map((bullet): Proposal => {
    const { key, id, standing } = bullet;
    const opponents = opponentsOf(bullet, state);
    const { retires, contradicts } = opponents;
    // One that goes against the user's own text would leave the file saying both, so it takes a decision of its own.
    const inAcceptAll = standing !== "no-gain" && !doesHarm(bullet) && !contradicts && !hasGap(bullet);
    return {
      key,
      name: id,
      inAcceptAll,
      change: ({ content }) => ({
        summary: `Accepted ${id}`,
        accepted: [key],
        add: [content === undefined ? bullet : asEdited(bullet, editedText(state, bullet.content, content, [retires]))],
        remove: retires ? [{ bullet: retires, reason: `${id} took its place.` }] : [],
      }),
      show: ({ proposals }) =>
        proposals.push({ ...viewOf(bullet, opponents, inAcceptAll), ...verdictsIn(state)(key, bullet.content) }),
    };
  });
}
