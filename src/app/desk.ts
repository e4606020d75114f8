// The engine's `Desk`, on a project's file and ledger.
import { digest } from "../engine/digest";
import type { Candidate, CandidateBullet, Desk, Ruling } from "../engine/ports";
import { sameTextKey } from "../playbook/content";
import { applyChange } from "../playbook/edit";
import { parsePlaybook } from "../playbook/parse";
import { bulletKey, voteId } from "../store/ledger-state";
import type { LedgerRecord } from "../store/records";
import type { Project } from "./project";
import { doesHarm, isInAcceptAll, keyOf, nextNumber, savingCounts, type PendingProposal, type Review } from "./review";
import { settleIds } from "./write";

const textWith = (review: Review, add: PendingProposal[]): string =>
  applyChange(review.playbook, { add, recount: savingCounts(review) });

export function candidateOf(review: Review): Candidate {
  const { pending, state } = review;
  // A proposal that has done more harm than good would go on misleading the tasks after it.
  const playbook = parsePlaybook(
    textWith(
      review,
      pending.filter((proposal) => !doesHarm(proposal)),
    ),
  );
  const proposalKeys = new Map(pending.map(({ id, key }) => [id, key]));
  const byId = new Map<string, Omit<CandidateBullet, "key"> | undefined>();
  for (const bullet of playbook.bullets) byId.set(bullet.id, byId.has(bullet.id) ? undefined : bullet);
  return {
    playbook,
    pending,
    rejections: [...state.rejections.values()].filter(({ content }) => content),
    find(id) {
      const bullet = byId.get(id);
      return bullet && { ...bullet, key: proposalKeys.get(id) ?? keyOf(bullet, state) };
    },
  };
}

export function recordsOfRulings(rulings: Ruling[], run?: string): LedgerRecord[] {
  const at = new Date().toISOString();
  return rulings.map((ruling): LedgerRecord => {
    const { draft } = ruling;
    switch (ruling.kind) {
      case "admit":
        return { type: "proposed", key: bulletKey({ id: ruling.id, ...draft }), id: ruling.id, ...draft, run, at };
      case "support":
        return { type: "supported", key: ruling.proposal, evidence: draft.evidence };
      case "refuse": {
        const { reason, restorable } = ruling;
        // The same refusal again replaces the last, so that the list stays readable.
        const key = `refused/${digest(sameTextKey(draft.content), reason)}`;
        return {
          type: "refused",
          key,
          ...draft,
          evidence: restorable ? draft.evidence : [],
          reason,
          restorable,
          run,
          at,
        };
      }
    }
  });
}

export function createDesk(project: Project, run: string): Desk {
  async function settled(): Promise<Review> {
    const review = await project.snapshot();
    if (settleIds(review).length === 0) return review;
    return project.transact(async ({ append, snapshot }) => {
      await append(settleIds(await snapshot()));
      return snapshot();
    });
  }

  return {
    fileText: async () => (await project.snapshot()).playbook.text,
    candidate: async () => candidateOf(await settled()),
    async acceptAllText() {
      const review = await settled();
      return textWith(review, review.pending.filter(isInAcceptAll));
    },
    async vote(votes) {
      if (votes.length === 0) return;
      await project.transact(async ({ state, append }) => {
        const at = new Date().toISOString();
        await append(
          votes.filter((vote) => !state.votes.has(voteId(vote))).map((vote) => ({ type: "voted", ...vote, run, at })),
        );
      });
    },
    submit: (step, rule) =>
      project.transact(async ({ state, append, snapshot }) => {
        const key = `${run}/${step}`;
        if (state.submissions.has(key)) return [];
        await append(settleIds(await snapshot()));
        const review = await snapshot();
        const rulings = rule(candidateOf(review), nextNumber(review));
        if (rulings.length > 0) await append([{ type: "submitted", key }, ...recordsOfRulings(rulings, run)]);
        return rulings;
      }),
    async rate(standings) {
      const keysWith = (wanted: string): string[] =>
        [...standings].flatMap(([key, standing]) => (standing === wanted ? [key] : []));
      const records = [...new Set(standings.values())].map(
        (standing) => ({ type: "rated", keys: keysWith(standing), standing }) as const,
      );
      await project.transact(({ append }) => append(records));
    },
  };
}
