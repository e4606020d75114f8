// What the user sees on opening a proposal.
import { closest } from "../../playbook/similarity";
import type { DiffLine, ProposalDetails } from "../../protocol/views";
import { textAfter } from "../project/commit";
import type { ProjectState } from "../project/state";
import { quoteView } from "../rules/violations";
import { diffOf } from "./diffs";
import type { Proposal } from "./proposal";
import type { Review } from "./views";

const MIN_SIMILARITY = 0.25;

/** Without the waiting votes, which any acceptance would save. One that cannot be accepted as it is has none. */
function diffFor(state: ProjectState, proposal: Proposal): DiffLine[] {
  try {
    return diffOf(state.playbook.text, textAfter({ ...state, unsaved: new Map() }, proposal.change({})));
  } catch {
    return [];
  }
}

export function proposalDetails({ projectState: state, proposals }: Review, key: string): ProposalDetails | undefined {
  const proposal = proposals.find((proposal) => proposal.key === key);
  if (!proposal || proposal.standsAlone) return undefined;
  const bullet = state.pending.find((bullet) => bullet.key === key);
  const [similar] = bullet
    ? closest(bullet.content, state.playbook.bullets, ({ content }) => content, MIN_SIMILARITY)
    : [];
  return {
    key,
    evidence: (bullet?.evidence ?? []).map(({ quote, ...item }) => ({
      ...item,
      quote: quote && quoteView({ ...item, quote }),
    })),
    similar: similar && { id: similar.id, content: similar.content },
    diff: diffFor(state, proposal),
  };
}
