// What a reviewer sees on opening a proposal.
import { structuredPatch } from "diff";
import { applyEdits, computeEdits } from "../playbook/edit";
import { closest } from "../playbook/similarity";
import type { Playbook, TextEdit } from "../playbook/types";
import type { DiffLine, ProposalDetails } from "../protocol/views";
import type { Review } from "./review";
import { quoteView } from "./sightings";

const MIN_SIMILARITY = 0.25;
const CONTEXT_LINES = 2;
const KINDS: Partial<Record<string, DiffLine["kind"]>> = { "+": "added", "-": "removed", " ": "context" };

export function proposalDetails({ playbook, pending }: Review, key: string): ProposalDetails | undefined {
  const proposal = pending.find((proposal) => proposal.key === key);
  if (!proposal) return undefined;
  const [similar] = closest(proposal.content, playbook.bullets, ({ content }) => content, MIN_SIMILARITY);
  const isWritable = !playbook.problems.some(({ kind }) => kind === "broken-marker");
  return {
    key,
    evidence: proposal.evidence.map(({ quote, ...item }) => ({
      ...item,
      quote: quote && quoteView({ ...item, quote }),
    })),
    similar: similar && { id: similar.id, content: similar.content },
    diff: isWritable ? diffOf(playbook, computeEdits(playbook, { add: [proposal] })) : [],
  };
}

function diffOf({ text }: Playbook, edits: TextEdit[]): DiffLine[] {
  const { hunks } = structuredPatch("", "", text, applyEdits(text, edits), "", "", { context: CONTEXT_LINES });
  return hunks
    .flatMap(({ lines }, index) => (index > 0 ? [" ⋯", ...lines] : lines))
    .flatMap((line) => {
      const kind = KINDS[line[0]!];
      return kind ? [{ kind, text: line.slice(1).trimEnd() }] : [];
    });
}
