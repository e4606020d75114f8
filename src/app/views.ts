// A review as the front ends show it.
import { bulletTokens, byNetScore, playbookTokens } from "../playbook/measure";
import type { ProposalView, ReviewView } from "../protocol/views";
import type { Project, Snapshot } from "./project";
import { countsOf, doesHarm, isInAcceptAll, type PendingProposal } from "./review";
import { bestQuote, ignoredRules } from "./sightings";

export function reviewView(project: Project, snapshot: Snapshot, tokenBudget?: number): ReviewView {
  const { playbook, pending, state, document, unsaved } = snapshot;
  const bullets = playbook.bullets.map((bullet) => {
    const { id, section, content, line } = bullet;
    const { helpful, harmful } = countsOf(bullet, snapshot);
    return { id, section, helpful, harmful, content, tokens: bulletTokens(bullet), line };
  });
  const rejections = [...state.rejections.values()]
    .reverse()
    .map(({ key, content, section, reason, byUser, restorable }) => ({
      key,
      content,
      section,
      reason,
      by: byUser ? ("user" as const) : ("code" as const),
      restorable,
    }));
  return {
    file: project.file.name,
    bullets: bullets.sort(byNetScore),
    // Not by votes, or rows would move under the pointer during a run.
    proposals: pending.map(proposalView).sort((a, b) => conversations(b) - conversations(a)),
    ignored: ignoredRules(snapshot),
    rejections,
    tokens: playbookTokens(playbook),
    tokenBudget: project.limits(tokenBudget).tokenBudget,
    unsavedVotes: [...unsaved.values()].reduce((sum, { ids }) => sum + ids.length, 0),
    unsavedEdits: document.text !== document.saved,
    problems: playbook.problems.map(({ line, message }) => ({ line, message })),
  };
}

const conversations = ({ quote, support }: ProposalView): number => (quote ? support : 0);

function proposalView(proposal: PendingProposal): ProposalView {
  const { key, id, section, helpful, harmful, content, evidence } = proposal;
  return {
    quote: bestQuote(evidence),
    key,
    id,
    section,
    helpful,
    harmful,
    content,
    tokens: bulletTokens(proposal),
    standing: doesHarm(proposal) ? "harmful" : proposal.standing,
    inAcceptAll: isInAcceptAll(proposal),
    support: new Set(evidence.map(({ source }) => source)).size,
  };
}
