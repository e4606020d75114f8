// Proposals to merge bullets, to retire them, and to settle a conflict.
import { UserError } from "../../base/errors";
import { groupBy } from "../../base/groups";
import { statementsElsewhere } from "../../engine/curation/rules";
import type { DraftPlaybook } from "../../engine/ports";
import { describeTidy, NEEDS_ROOM, retirementReason, type TidyProposal } from "../../engine/tidy/proposals";
import { sameTextKey } from "../../playbook/content";
import { findRules } from "../../playbook/identity";
import { bulletTokens, playbookTokens, sumCounts } from "../../playbook/measure";
import { ownRules, statementsOf } from "../../playbook/own-rules";
import type { PlacedBullet, Playbook } from "../../playbook/types";
import type { TidyView } from "../../protocol/views";
import type { Change } from "../project/change";
import { countsOf, type ProjectState } from "../project/state";
import { bulletView } from "../rules/bullet-facts";
import { editedText, type Choice, type Proposal } from "./proposal";

/** `bullets` are its members, in the order of the file. */
export type PendingTidy = TidyProposal & { bullets: PlacedBullet[] };

type Elsewhere = DraftPlaybook["elsewhere"];

/** What the agent reads outside the playbook, by `sameTextKey`, and who says it. A teammate has no private file. */
export const statementsBeside = (playbook: Playbook, elsewhere: Elsewhere): Map<string, string> =>
  new Map([
    ...statementsElsewhere({ elsewhere: elsewhere.filter(({ isPrivate }) => !isPrivate) }),
    ...ownRules(playbook)
      .flatMap(statementsOf)
      .map((text) => [sameTextKey(text), "Your own text"] as const),
  ]);

/** Why it holds today, if it does. */
function reasonNow(
  { kind, reason, content, bullets, aboveTokens = 0 }: PendingTidy,
  state: ProjectState,
  said: Map<string, string>,
): string | undefined {
  if (kind === "merge") return bullets.length > 1 ? reason : undefined;
  if (kind === "conflict") return content === undefined || said.has(sameTextKey(content)) ? reason : undefined;
  if (reason === NEEDS_ROOM) return playbookTokens(state.playbook) > aboveTokens ? reason : undefined;
  return retirementReason(
    sumCounts(bullets.map((bullet) => countsOf(bullet, state))),
    sameTextKey(bullets[0]!.content),
    said,
  );
}

/** A suggestion lapses once its reason has, or once any of its bullets has gone or has other words. */
export function pendingTidying(
  state: ProjectState,
  elsewhere: Elsewhere,
  items = state.ledger.upkeep.filter(({ key }) => !state.ledger.rejections.has(key)),
): PendingTidy[] {
  if (items.length === 0) return [];
  const said = statementsBeside(state.playbook, elsewhere);
  const byKey = new Map(items.flatMap(({ members }) => members.map((member) => [member.key, member])));
  const found = findRules([...byKey.values()], state.playbook.bullets);
  const twins = groupBy(state.playbook.bullets, ({ id, content }) => `${id} ${content}`);
  return items.flatMap((item) => {
    const members = item.members.map(({ key }) => found.get(byKey.get(key)!));
    const isWhole = members.every((bullet, index) => {
      const { content } = item.members[index]!;
      return bullet && (bullet.content === content || sameTextKey(bullet.content) === sameTextKey(content));
    });
    if (!isWhole) return [];
    // Lines that are alike in both id and text are one member.
    const bullets = [...new Set(members.flatMap((bullet) => twins.get(`${bullet!.id} ${bullet!.content}`)!))].sort(
      (a, b) => a.line - b.line,
    );
    const reason = reasonNow({ ...item, bullets }, state, said);
    return reason === undefined ? [] : [{ ...item, reason, bullets }];
  });
}

const idsOf = (bullets: PlacedBullet[]): string => bullets.map(({ id }) => id).join(", ");

const retiring = (bullets: PlacedBullet[], reason: string): Change => ({
  summary: `Retired ${idsOf(bullets)}`,
  remove: bullets.map((bullet) => ({ bullet, reason })),
});

/** The first bullet keeps its id and its place. */
function merging({ bullets, reason, content }: PendingTidy, choice: Choice, state: ProjectState): Change {
  const [into, ...others] = bullets as [PlacedBullet, ...PlacedBullet[]];
  const text =
    choice.content === undefined ? content : editedText(state, content ?? into.content, choice.content, bullets);
  return {
    summary: `Merged ${idsOf(bullets)}`,
    remove: others.map((bullet) => ({ bullet, reason, into })),
    rewrite: text === undefined ? [] : [{ bullet: into, content: text }],
  };
}

function resolving({ key, bullets, content }: PendingTidy, { keep }: Choice): Change {
  // ACE never changes the user's own text, so against one of their rules there is one choice.
  const options = content === undefined ? bullets.map(({ id }) => id) : ["own"];
  if (!keep || !options.includes(keep))
    throw new UserError(`${key} is a conflict. Reject it to keep both, or say which to keep: ${options.join(" or ")}.`);
  const kept = sameTextKey(bullets.find(({ id }) => id === keep)?.content ?? "");
  const reason = `It conflicted with ${keep === "own" ? "your own rule" : keep}.`;
  return retiring(
    bullets.filter(({ content }) => sameTextKey(content) !== kept),
    reason,
  );
}

function viewOf({ key, kind, reason, bullets, content }: PendingTidy, state: ProjectState): TidyView {
  const kept = kind === "merge" ? { ...bullets[0]!, content: content ?? bullets[0]!.content } : undefined;
  const tokens =
    kind === "conflict"
      ? 0
      : bullets.reduce((sum, bullet) => sum + bulletTokens(bullet), kept ? -bulletTokens(kept) : 0);
  return {
    key,
    kind,
    reason,
    bullets: bullets.map((bullet) => bulletView(state, bullet)),
    content: kept?.content ?? content,
    tokens,
  };
}

export function tidyProposals(state: ProjectState, elsewhere: Elsewhere): Proposal[] {
  return pendingTidying(state, elsewhere).map((item) => {
    const { key, kind, bullets, reason } = item;
    const changeFor = (choice: Choice): Change =>
      kind === "merge"
        ? merging(item, choice, state)
        : kind === "conflict"
          ? resolving(item, choice)
          : retiring(bullets, reason);
    return {
      key,
      name: key,
      title: describeTidy(item),
      inAcceptAll: kind !== "conflict",
      change: (choice) => ({ ...changeFor(choice), accepted: [key] }),
      show: ({ upkeep }) => upkeep.push(viewOf(item, state)),
    };
  });
}
