// Finds what to merge, what conflicts and what to retire. It changes nothing.
import { sameTextKey, toInertText } from "../../playbook/content";
import { bulletTokens, sumCounts } from "../../playbook/measure";
import { formatId } from "../../playbook/syntax";
import type { Bullet } from "../../playbook/types";
import { unsafeReason } from "../curation/admission";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure } from "../../base/errors";
import { tidyPrompt, type Comparison } from "../roles/tidier";
import { groupPairs, type Pair } from "./shortlist";
import {
  groupRepeats,
  leastUseful,
  NEEDS_ROOM,
  retirementReason,
  tidyProposal,
  type KeyedBullet,
  type TidyProposal,
} from "./proposals";
import { createWatchdog } from "../calls/watchdog";

/** A merge's reply is about as long as its rules, so shortlisted groups go in small calls. */
export const CHARS_PER_CALL = 6000;

/** A text under a unique id: one of the user's rules, or bullets that say exactly the same. */
export interface Entry {
  id: string;
  content: string;
  bullets: Bullet[];
}

export interface Tidying {
  /** With their unsaved votes. */
  bullets: KeyedBullet[];
  ownRules: string[];
  saidElsewhere: Map<string, string>;
  /** How many tokens the playbook has, and how many must go. */
  tokens: number;
  excess: number;
  /** Keys of suggestions that the user has turned down. */
  declined: Set<string>;
}

export function entriesOf({ bullets, ownRules, saidElsewhere, declined }: Tidying): {
  entries: Entry[];
  retirements: TidyProposal[];
} {
  const retirements: TidyProposal[] = [];
  const ids = new Set<string>();
  const entries = [...groupRepeats(bullets)].flatMap(([text, group], index): Entry[] => {
    const reason = retirementReason(sumCounts(group), text, saidElsewhere);
    const retirement = reason && tidyProposal("retire", group, reason);
    if (retirement && !declined.has(retirement.key)) {
      retirements.push(retirement);
      return [];
    }
    const id = ids.has(group[0].id) ? formatId("dup", index) : group[0].id;
    ids.add(id);
    return [{ id, content: group[0].content, bullets: group }];
  });
  return {
    retirements,
    entries: [
      ...entries,
      ...ownRules.map((content, index) => ({ id: formatId("own", index + 1), content, bullets: [] })),
    ],
  };
}

export const charsOf = (entries: Entry[]): number => entries.reduce((sum, { content }) => sum + content.length + 15, 0);

/** Each inner list is one call's groups. */
export function packCalls(entries: Entry[], pairs: Pair[]): Entry[][][] {
  const involvesBullet = ({ a, b }: Pair): boolean => entries[a]!.bullets.length + entries[b]!.bullets.length > 0;
  const calls: Entry[][][] = [];
  for (const group of groupPairs(pairs.filter(involvesBullet)).map((indexes) =>
    indexes.map((index) => entries[index]!),
  )) {
    const last = calls.at(-1);
    if (last && charsOf([...last.flat(), ...group]) <= CHARS_PER_CALL) last.push(group);
    else calls.push([group]);
  }
  return calls;
}

export async function compare(run: RunContext, calls: Entry[][][]): Promise<TidyProposal[]> {
  run.emit({ type: "planned", steps: calls.length, work: calls.length });
  const replies = await Promise.all(
    calls.map(async (groups) => {
      const prompt = tidyPrompt(groups);
      const reply = await run.ask(`tidy/${digest(prompt.user)}`, prompt, 0).catch(keepCallFailure);
      run.emit({ type: "progress", work: 1 });
      return reply;
    }),
  );
  const watchdog = createWatchdog("comparison");
  watchdog.note(replies.map((reply) => (reply instanceof CallFailed ? reply : undefined)));
  watchdog.finish();
  return replies.flatMap((reply, index) => (reply instanceof CallFailed ? [] : check(reply, calls[index]!.flat())));
}

const numbersIn = (text: string): string[] => text.match(/(?<![\w.])\d+(?:\.\d+)*/g) ?? [];

const withoutNumbering = (text: string): string =>
  /\b1[.)] .*\b2[.)] /s.test(text) ? text.replace(/(?<![\w.])\d[.)] /g, "") : text;

/** So that `npm` is not found in `pnpm`. */
const withWordsApart = (text: string): string => ` ${(sameTextKey(text).match(/\w+|\S/g) ?? []).join(" ")} `;

/** Code spans and numbers are the details that code can check for. */
const keepsDetailsOf = (text: string, merged: string): boolean =>
  numbersIn(withoutNumbering(text)).every((number) => numbersIn(merged).includes(number)) &&
  (text.match(/`[^`\n]+`/g) ?? []).every((span) => withWordsApart(merged).includes(withWordsApart(span)));

function check({ merges, conflicts }: Comparison, shown: Entry[]): TidyProposal[] {
  const named = (ids: string[]): Entry[] => shown.filter(({ id }) => ids.includes(id));
  const disputes = conflicts
    .map(({ ids, reason }) => ({ sides: named(ids), reason }))
    .filter(({ sides }) => sides.length === 2 && sides[0]!.bullets.length + sides[1]!.bullets.length > 0);
  const disputed = new Set(disputes.flatMap(({ sides }) => sides));
  const sound = merges.flatMap(({ ids, content: written }) => {
    const members = named(ids);
    const content = toInertText(written);
    const keepsDetails = members.every((member) => keepsDetailsOf(member.content, content));
    const mayMerge =
      members.length > 1 && members.every((member) => member.bullets.length > 0 && !disputed.has(member));
    return mayMerge && keepsDetails && !unsafeReason(content)
      ? [
          tidyProposal(
            "merge",
            members.flatMap(({ bullets }) => bullets),
            "They say the same.",
            content,
          ),
        ]
      : [];
  });
  const toConflict = ({ sides, reason }: (typeof disputes)[number]): TidyProposal =>
    tidyProposal(
      "conflict",
      sides.flatMap(({ bullets }) => bullets),
      toInertText(reason) || "They disagree.",
      sides.find(({ bullets }) => bullets.length === 0)?.content,
    );
  return [...disputes.map(toConflict), ...sound];
}

/** Adds what needs no model to what the model `found`. No bullet is in two merges or retirements. */
export function suggest(tidying: Tidying, found: TidyProposal[]): TidyProposal[] {
  const { entries, retirements } = entriesOf(tidying);
  const repeats = entries
    .filter(({ bullets }) => bullets.length > 1)
    .map(({ bullets }) => tidyProposal("merge", bullets, "They are exact repeats."));
  const taken = new Set<string>();
  const suggestions = [...retirements, ...found, ...repeats].filter(({ key, kind, members }) => {
    if (
      tidying.declined.has(key) ||
      (kind !== "conflict" && members.some((member) => taken.has(member.id + member.content)))
    )
      return false;
    if (kind !== "conflict") for (const member of members) taken.add(member.id + member.content);
    return true;
  });

  const tokensOf = (content: string): number =>
    bulletTokens({ id: "misc-00000", section: "", helpful: 0, harmful: 0, content });
  const saved = suggestions.reduce((sum, { kind, members, content = members[0]!.content }) => {
    const before = members.reduce((tokens, member) => tokens + tokensOf(member.content), 0);
    return kind === "conflict" ? sum : sum + before - (kind === "merge" ? tokensOf(content) : 0);
  }, 0);
  if (tidying.excess <= saved) return suggestions;
  const toRetirement = (bullet: Bullet): TidyProposal => ({
    ...tidyProposal("retire", [bullet], NEEDS_ROOM),
    aboveTokens: tidying.tokens - tidying.excess,
  });
  const spare = tidying.bullets.filter(
    (bullet) => !taken.has(bullet.id + bullet.content) && !tidying.declined.has(toRetirement(bullet).key),
  );
  return [...suggestions, ...leastUseful(spare, tidying.excess - saved).map(toRetirement)];
}
