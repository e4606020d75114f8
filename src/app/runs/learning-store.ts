// The engine's `LearningStore`, on a project's file and ledger.
import { digest } from "../../base/digest";
import { formatRemarks, type Episode } from "../../engine/from-conversations/episode";
import { mapPaced, nextTurn } from "../../base/pacing";
import type { DraftPlaybook, DraftBullet, LearningStore, AdmissionResult, Vote } from "../../engine/ports";
import { withRecent } from "../../base/recent";
import { sameTextKey } from "../../playbook/content";
import { applyChange } from "../../playbook/edit";
import { parsePlaybook } from "../../playbook/parse";
import { bulletKey } from "../../playbook/keys";
import { isLocalFile } from "../project/also-loaded";
import { voteId, type LedgerState } from "../../store/ledger-state";
import type { LedgerRecord } from "../../store/records";
import { keepExcerpts } from "../../store/state-folder";
import { acceptAllText, pendingProposals } from "../proposals/pending";
import type { Project } from "../project/project";
import { doesHarm, nextNumber, savingCounts, type PendingBullet, type ProjectState } from "../project/state";
import { resolveIdClashes } from "../project/write-record";
import { goneBullets } from "../rules/retired";

const textWith = (state: ProjectState, add: PendingBullet[]): string =>
  applyChange(state.playbook, { add, recount: savingCounts(state) });

export function draftPlaybookOf(
  state: ProjectState,
  elsewhere: DraftPlaybook["elsewhere"] = [],
  parse = parsePlaybook,
): DraftPlaybook {
  const { pending, ledger, rules, surroundings } = state;
  const inFile = new Map(state.playbook.bullets.map((bullet) => [bullet.id, bullet]));
  // A proposal that has done more harm than good would go on misleading the tasks after it.
  const playbook = parse(
    textWith(
      state,
      pending.filter((proposal) => !doesHarm(proposal)),
    ),
  );
  const proposalKeys = new Map(pending.map(({ id, key }) => [id, key]));
  const byId = new Map<string, Omit<DraftBullet, "key"> | undefined>();
  for (const bullet of playbook.bullets) byId.set(bullet.id, byId.has(bullet.id) ? undefined : bullet);
  const placed = [...surroundings.placed].map((key) => ({
    name: ledger.placements.get(key)!.file,
    text: ledger.proposals.get(key)!.content,
  }));
  const rejections = [...ledger.rejections.values()].filter(
    ({ content, isOtherKind, movedTo }) => content && !isOtherKind && !movedTo,
  );
  const retired = goneBullets(state).map((bullet) => ({ ...bullet, byUser: true }));
  return {
    playbook,
    pending,
    elsewhere: [...elsewhere, ...placed.map((rule) => ({ ...rule, isPrivate: isLocalFile(rule.name) }))],
    rejections: [...rejections, ...retired].sort((a, b) => (a.at < b.at ? -1 : a.at > b.at ? 1 : 0)),
    find(id) {
      const bullet = byId.get(id);
      return bullet && { ...bullet, key: proposalKeys.get(id) ?? rules.keyOf(inFile.get(id)!) };
    },
  };
}

function recordOf(admission: AdmissionResult, ledger: LedgerState, at: string, run?: string): LedgerRecord {
  const { draft } = admission;
  switch (admission.kind) {
    case "admit":
      return { type: "proposed", key: bulletKey({ id: admission.id, ...draft }), id: admission.id, ...draft, run, at };
    case "support":
      return { type: "supported", key: admission.target, evidence: draft.evidence };
    case "withdraw":
      return {
        ...ledger.proposals.get(admission.target)!,
        type: "refused",
        reason: admission.reason,
        restorable: true,
        run,
        at,
      };
    case "refuse": {
      const { reason, restorable } = admission;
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

export function createLearningStore(project: Project, run?: string): LearningStore {
  const newVotes = (votes: Vote[], ledger: LedgerState): LedgerRecord[] =>
    votes
      .filter((vote) => !ledger.votes.has(voteId(vote)))
      .map((vote) => ({ type: "voted", ...vote, run, at: new Date().toISOString() }));

  const parse = withRecent(1, parsePlaybook);
  let loaded: Promise<DraftPlaybook["elsewhere"]> | undefined;
  const elsewhere = (): Promise<DraftPlaybook["elsewhere"]> => (loaded ??= project.alsoLoaded());

  async function draftFrom(state: ProjectState): Promise<DraftPlaybook> {
    const others = await elsewhere();
    await nextTurn();
    const draftPlaybook = draftPlaybookOf(state, others, parse);
    await nextTurn();
    return draftPlaybook;
  }

  async function withoutIdClashes(): Promise<ProjectState> {
    const state = await project.readState();
    if (resolveIdClashes(state).length === 0) return state;
    return project.transact(async ({ append, readState }) => {
      await append(resolveIdClashes(await readState()));
      return readState();
    });
  }

  return {
    fileText: async () => (await project.readState()).playbook.text,
    draftPlaybook: async () => draftFrom(await withoutIdClashes()),
    async acceptAllText() {
      const state = await withoutIdClashes();
      return acceptAllText(state, await pendingProposals(project, state));
    },
    async vote(votes) {
      if (votes.length > 0) await project.transact(({ ledger, append }) => append(newVotes(votes, ledger)));
    },
    keepExcerpts: (episodes) =>
      keepExcerpts(
        project.root,
        episodes.map((episode) => ({ episode: episode.id, text: excerptOf(episode) })),
      ),
    async noteReading(messages, violations) {
      const lastMessages = new Map(messages.map((message) => [message.conversation, message]));
      const records: LedgerRecord[] = [
        ...violations.map((violation) => ({ type: "sighted", ...violation, run }) as const),
        ...[...lastMessages.values()].map(
          ({ id, conversation, at }) => ({ type: "read", episode: id, conversation, at }) as const,
        ),
      ];
      if (records.length > 0) await project.transact(({ append }) => append(records));
    },
    submit: (step, rule) =>
      project.transact(async ({ ledger, append, readState }) => {
        const key = `${run}/${step}`;
        if (ledger.submissions.has(key)) return [];
        await append(resolveIdClashes(await readState()));
        const state = await readState();
        const admissions = await rule(await draftFrom(state), nextNumber(state));
        const at = new Date().toISOString();
        const records = await mapPaced(admissions, (admission) => recordOf(admission, ledger, at, run));
        if (admissions.length > 0) await append([{ type: "submitted", key }, ...records]);
        return admissions;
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
