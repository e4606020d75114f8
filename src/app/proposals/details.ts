// What a reviewer sees on opening a proposal.
import { hasGap } from "../../engine/curation/admission";
import { applyEdits } from "../../playbook/edit";
import { closest } from "../../playbook/similarity";
import type { DiffLine, ProposalDetails } from "../../protocol/views";
import { editsOf } from "../project/change";
import { acceptance } from "./decisions";
import { diffOf } from "./diffs";
import type { ProjectState } from "../project/state";
import { quoteView } from "../rules/violations";

const MIN_SIMILARITY = 0.25;

export function proposalDetails(state: ProjectState, key: string): ProposalDetails | undefined {
  const { playbook, pending, upkeep } = state;
  const diff = (): DiffLine[] => {
    const isWritable = !playbook.problems.some(({ kind }) => kind === "broken-marker");
    // Without the waiting votes, which any acceptance would save.
    const alone = { ...state, unsaved: new Map() };
    return isWritable
      ? diffOf(playbook.text, applyEdits(playbook.text, editsOf(alone, acceptance(alone, [{ proposal: key }]))))
      : [];
  };
  const item = upkeep.find((item) => item.key === key);
  if (item) return { key, evidence: [], diff: item.kind === "conflict" ? [] : diff() };
  const proposal = pending.find((proposal) => proposal.key === key);
  if (!proposal) return undefined;
  const [similar] = closest(proposal.content, playbook.bullets, ({ content }) => content, MIN_SIMILARITY);
  return {
    key,
    evidence: proposal.evidence.map(({ quote, ...item }) => ({
      ...item,
      quote: quote && quoteView({ ...item, quote }),
    })),
    similar: similar && { id: similar.id, content: similar.content },
    diff: hasGap(proposal) ? [] : diff(),
  };
}
