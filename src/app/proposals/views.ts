// A review as the front ends show it.
import { hasGap } from "../../engine/curation/admission";
import { isOwnWords } from "../../engine/from-conversations/episode";
import type { Evidence } from "../../engine/ports";
import { bulletTokens, byNetScore, playbookTokens } from "../../playbook/measure";
import { searchFor } from "../../protocol/search";
import type { Browsing, BulletView, HarnessView, ProposalView, ReviewView, TidyView } from "../../protocol/views";
import type { PlacedBullet } from "../../playbook/types";
import { RETIRED, retiredBullets } from "../rules/retired";
import type { Project, Snapshot } from "../project/project";
import { countsOf, doesHarm, isInAcceptAll, type PendingBullet, type PendingTidy } from "../project/state";
import { bestQuote, ignoredRules } from "../rules/violations";
import { playbookProof, verdictsIn } from "../rules/verdicts";

interface ViewOptions {
  tokenBudget?: number;
  harness?: HarnessView[];
  browsing?: Browsing;
}

function matching(bullets: PlacedBullet[], { query, section }: Browsing): PlacedBullet[] {
  // A section that has gone filters nothing.
  const inSection = bullets.filter((bullet) => bullet.section === section);
  return (inSection.length > 0 ? inSection : bullets).filter(searchFor(query));
}

export function reviewView(
  project: Project,
  state: Snapshot,
  { tokenBudget, harness = [], browsing }: ViewOptions = {},
): ReviewView {
  const { playbook, pending, ledger, document, unsaved } = state;
  const verdictsOf = verdictsIn(state);
  function bulletView(bullet: PlacedBullet): BulletView {
    const { id, section, content, line } = bullet;
    const { helpful, harmful } = countsOf(bullet, state);
    return { id, section, helpful, harmful, content, tokens: bulletTokens(bullet), line, ...verdictsOf(bullet) };
  }
  function tidyView({ key, kind, reason, bullets, content }: PendingTidy): TidyView {
    const kept = kind === "merge" ? { ...bullets[0]!, content: content ?? bullets[0]!.content } : undefined;
    const tokens =
      kind === "conflict"
        ? 0
        : bullets.reduce((sum, bullet) => sum + bulletTokens(bullet), kept ? -bulletTokens(kept) : 0);
    return { key, kind, reason, bullets: bullets.map(bulletView), content: kept?.content ?? content, tokens };
  }
  const rejections = [
    ...[...ledger.rejections.values()].map(
      (rejection) => ({ ...rejection, by: rejection.movedTo ? "moved" : rejection.byUser ? "user" : "code" }) as const,
    ),
    ...retiredBullets(state).map(
      (bullet) => ({ ...bullet, key: RETIRED + bullet.key, by: "retired", restorable: true }) as const,
    ),
  ]
    .reverse()
    .sort((a, b) => (a.at < b.at ? 1 : a.at > b.at ? -1 : 0))
    .map(({ key, content, section, reason, by, restorable }) => ({ key, content, section, reason, by, restorable }));
  const ranked = (browsing ? matching(playbook.bullets, browsing) : playbook.bullets)
    .map((bullet) => ({ bullet, counts: countsOf(bullet, state) }))
    .sort((a, b) => byNetScore(a.counts, b.counts));
  return {
    file: project.file.name,
    isPlanned: project.file.isPlanned,
    bullets: ranked.slice(0, browsing?.limit).map(({ bullet }) => bulletView(bullet)),
    bulletCount: playbook.bullets.length,
    hasMore: ranked.length > (browsing?.limit ?? Infinity),
    sections: [...new Set(playbook.bullets.map(({ section }) => section))].sort(),
    upkeep: state.upkeep.map(tidyView),
    proof: playbookProof(state),
    harness,
    isForCodingAgent: project.isForCodingAgent,
    // Not by votes, or rows would move under the pointer during a run.
    proposals: pending
      .map((proposal) => ({ ...proposalView(proposal), ...verdictsOf(proposal) }))
      .sort((a, b) => conversations(b) - conversations(a)),
    ignored: ignoredRules(state),
    rejections,
    tokens: playbookTokens(playbook),
    tokenBudget: project.limits(tokenBudget).tokenBudget,
    unsavedVotes: [...unsaved.values()].reduce((sum, { ids }) => sum + ids.length, 0),
    unsavedEdits: document.text !== document.saved,
    problems: playbook.problems.map(({ line, message }) => ({ line, message })),
  };
}

const conversations = ({ quote, support }: ProposalView): number => (quote ? support : 0);

function proposalView(proposal: PendingBullet): ProposalView {
  const { key, id, section, helpful, harmful, content, evidence, retires, contradicts } = proposal;
  const sourcesOf = (items: Evidence[]): number => new Set(items.map(({ source }) => source)).size;
  return {
    quote: bestQuote(evidence, content),
    key,
    id,
    section,
    helpful,
    harmful,
    content,
    tokens: bulletTokens(proposal),
    standing: doesHarm(proposal) ? "harmful" : proposal.standing,
    inAcceptAll: isInAcceptAll(proposal),
    support: sourcesOf(evidence),
    asked: sourcesOf(evidence.filter(({ quote }) => isOwnWords(quote))),
    retires: retires && { id: retires.id, content: retires.content },
    contradicts: contradicts?.text,
    hasGap: hasGap(proposal) || undefined,
  };
}
