// The engine's `Desk`, on a project's file and ledger.
import { digest } from "../../base/digest";
import { formatRemarks, type Episode } from "../../engine/from-conversations/episode";
import { mapPaced, nextTurn } from "../../base/pacing";
import type { Candidate, CandidateBullet, Desk, Ruling, Vote } from "../../engine/ports";
import { withRecent } from "../../base/recent";
import { sameTextKey } from "../../playbook/content";
import { applyChange } from "../../playbook/edit";
import { parsePlaybook } from "../../playbook/parse";
import { bulletKey } from "../../playbook/keys";
import { isLocalFile } from "../project/also-loaded";
import { voteId, type LedgerState } from "../../store/ledger-state";
import type { LedgerRecord } from "../../store/records";
import { keepExcerpts } from "../../store/state-folder";
import { acceptAllText } from "../proposals/decisions";
import type { Project } from "../project/project";
import { doesHarm, keyOf, nextNumber, savingCounts, type PendingProposal, type Review } from "../project/state";
import { settleIds } from "../project/write";

const textWith = (review: Review, add: PendingProposal[]): string =>
  applyChange(review.playbook, { add, recount: savingCounts(review) });

export function candidateOf(review: Review, elsewhere: Candidate["elsewhere"] = [], parse = parsePlaybook): Candidate {
  const { pending, state } = review;
  // A proposal that has done more harm than good would go on misleading the tasks after it.
  const playbook = parse(
    textWith(
      review,
      pending.filter((proposal) => !doesHarm(proposal)),
    ),
  );
  const proposalKeys = new Map(pending.map(({ id, key }) => [id, key]));
  const byId = new Map<string, Omit<CandidateBullet, "key"> | undefined>();
  for (const bullet of playbook.bullets) byId.set(bullet.id, byId.has(bullet.id) ? undefined : bullet);
  const moved = [...state.rejections.values()].flatMap(({ movedTo: name, content: text }) =>
    name ? [{ name, text, isPrivate: isLocalFile(name) }] : [],
  );
  return {
    playbook,
    pending,
    elsewhere: [...elsewhere, ...moved],
    rejections: [...state.rejections.values()].filter(
      ({ content, isUpkeep, movedTo }) => content && !isUpkeep && !movedTo,
    ),
    find(id) {
      const bullet = byId.get(id);
      return bullet && { ...bullet, key: proposalKeys.get(id) ?? keyOf(bullet, state) };
    },
  };
}

function recordOf(ruling: Ruling, state: LedgerState, at: string, run?: string): LedgerRecord {
  const { draft } = ruling;
  switch (ruling.kind) {
    case "admit":
      return { type: "proposed", key: bulletKey({ id: ruling.id, ...draft }), id: ruling.id, ...draft, run, at };
    case "support":
      return { type: "supported", key: ruling.target, evidence: draft.evidence };
    case "withdraw":
      return {
        ...state.proposals.get(ruling.target)!,
        type: "refused",
        reason: ruling.reason,
        restorable: true,
        run,
        at,
      };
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
}

const excerptOf = ({ origin, at, place, remarks }: Episode): string =>
  `${origin}, ${at}\nFull transcript: ${place}\n\n${formatRemarks(remarks)}\n`;

export function createDesk(project: Project, run?: string): Desk {
  const newVotes = (votes: Vote[], state: LedgerState): LedgerRecord[] =>
    votes
      .filter((vote) => !state.votes.has(voteId(vote)))
      .map((vote) => ({ type: "voted", ...vote, run, at: new Date().toISOString() }));

  const parse = withRecent(1, parsePlaybook);
  let loaded: Promise<Candidate["elsewhere"]> | undefined;
  const elsewhere = (): Promise<Candidate["elsewhere"]> => (loaded ??= project.alsoLoaded());

  async function candidateFrom(review: Review): Promise<Candidate> {
    const others = await elsewhere();
    await nextTurn();
    const candidate = candidateOf(review, others, parse);
    await nextTurn();
    return candidate;
  }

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
    candidate: async () => candidateFrom(await settled()),
    acceptAllText: async () => acceptAllText(await settled()),
    async vote(votes) {
      if (votes.length > 0) await project.transact(({ state, append }) => append(newVotes(votes, state)));
    },
    keepExcerpts: (episodes) =>
      keepExcerpts(
        project.root,
        episodes.map((episode) => ({ episode: episode.id, text: excerptOf(episode) })),
      ),
    async noteReading(messages, sightings) {
      const lastMessages = new Map(messages.map((message) => [message.conversation, message]));
      const records: LedgerRecord[] = [
        ...sightings.map((sighting) => ({ type: "sighted", ...sighting, run }) as const),
        ...[...lastMessages.values()].map(
          ({ id, conversation, at }) => ({ type: "read", episode: id, conversation, at }) as const,
        ),
      ];
      if (records.length > 0) await project.transact(({ append }) => append(records));
    },
    submit: (step, rule) =>
      project.transact(async ({ state, append, snapshot }) => {
        const key = `${run}/${step}`;
        if (state.submissions.has(key)) return [];
        await append(settleIds(await snapshot()));
        const review = await snapshot();
        const rulings = await rule(await candidateFrom(review), nextNumber(review));
        const at = new Date().toISOString();
        const records = await mapPaced(rulings, (ruling) => recordOf(ruling, state, at, run));
        if (rulings.length > 0) await append([{ type: "submitted", key }, ...records]);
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
