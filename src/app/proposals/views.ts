// A project as the front ends show it.
import { byNetScore, playbookTokens } from "../../playbook/measure";
import type { PlacedBullet } from "../../playbook/types";
import { searchFor } from "../../protocol/search";
import type { Browsing, ProposalLists, ProposalView, RejectionView, ReviewView } from "../../protocol/views";
import type { Project, StateOnDisk } from "../project/project";
import { countsOf, type ProjectState } from "../project/state";
import { bulletView } from "../rules/bullet-facts";
import { RETIRED, retiredBullets } from "../rules/retired";
import { playbookProof } from "../rules/verdicts";
import { ignoredRules } from "../rules/violations";
import { pendingProposals } from "./pending";
import type { Proposal } from "./proposal";

/** A project's state, and what is pending in it. */
export interface Review {
  project: Project;
  projectState: StateOnDisk;
  proposals: Proposal[];
}

export async function readReview(project: Project): Promise<Review> {
  const state = await project.readState();
  return { project, projectState: state, proposals: await pendingProposals(project, state) };
}

function matching(bullets: PlacedBullet[], { query, section }: Browsing): PlacedBullet[] {
  // A section that has gone filters nothing.
  const inSection = bullets.filter((bullet) => bullet.section === section);
  return (inSection.length > 0 ? inSection : bullets).filter(searchFor(query));
}

function rejectionViews(state: ProjectState): RejectionView[] {
  return [
    ...[...state.ledger.rejections.values()].map(
      (rejection) => ({ ...rejection, by: rejection.movedTo ? "moved" : rejection.byUser ? "user" : "code" }) as const,
    ),
    ...retiredBullets(state).map(
      (bullet) => ({ ...bullet, key: RETIRED + bullet.key, by: "retired", restorable: true }) as const,
    ),
  ]
    .reverse()
    .sort((a, b) => (a.at < b.at ? 1 : a.at > b.at ? -1 : 0))
    .map(({ key, content, section, reason, by, restorable }) => ({ key, content, section, reason, by, restorable }));
}

const conversations = ({ quote, support }: ProposalView): number => (quote ? support : 0);

export function reviewView(
  { project, projectState: state, proposals }: Review,
  { tokenBudget, browsing }: { tokenBudget?: number; browsing?: Browsing } = {},
): ReviewView {
  const { playbook, document, unsaved } = state;
  const lists: ProposalLists = { proposals: [], upkeep: [], harness: [] };
  for (const proposal of proposals) proposal.show(lists);
  // Not by votes, or rows would move under the pointer during a run.
  lists.proposals.sort((a, b) => conversations(b) - conversations(a));
  const ranked = (browsing ? matching(playbook.bullets, browsing) : playbook.bullets)
    .map((bullet) => ({ bullet, counts: countsOf(bullet, state) }))
    .sort((a, b) => byNetScore(a.counts, b.counts));
  return {
    file: project.file.name,
    isPlanned: project.file.isPlanned,
    bullets: ranked.slice(0, browsing?.limit).map(({ bullet }) => bulletView(state, bullet)),
    bulletCount: playbook.bullets.length,
    hasMore: ranked.length > (browsing?.limit ?? Infinity),
    sections: [...new Set(playbook.bullets.map(({ section }) => section))].sort(),
    ...lists,
    proof: playbookProof(state),
    isForCodingAgent: project.isForCodingAgent,
    ignored: ignoredRules(state),
    rejections: rejectionViews(state),
    tokens: playbookTokens(playbook),
    tokenBudget: project.limits(tokenBudget).tokenBudget,
    unsavedVotes: [...unsaved.values()].reduce((sum, { voteIds }) => sum + voteIds.length, 0),
    unsavedEdits: document.text !== document.saved,
    problems: playbook.problems.map(({ line, message }) => ({ line, message })),
  };
}
