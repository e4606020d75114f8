// Gathers all that a run reads, with no model: people's words, recurring failures, and the turns that bullets bear on.
import { byTime, type Message, type Moment } from "../../../engine/from-conversations/episode";
import { turnMark, type NewConversations, type RecurringFailure } from "../../../engine/from-conversations/ports";
import { createPacer, nextTurn } from "../../../base/pacing";
import type { Rule } from "../../../engine/curation/rules";
import { groupBy } from "../../../base/groups";
import { estimateTokens } from "../../../playbook/measure";
import { isByPerson } from "../../../transcripts/conversation";
import { failureAt } from "../../../transcripts/failures";
import { messagesAt } from "../../../transcripts/messages";
import type { Copy, Found } from "./find";
import type { HadRule } from "./loaded";
import { openMoments, readCopies } from "./opening";
import { createTurnPicker } from "./turn-picker";

/** About four years of one developer's words. A larger log is read newest first, over several runs. */
const MAX_TOKENS_PER_RUN = 1_000_000;
const MAX_FAILURES = 15;
const CONVERSATIONS_PER_FAILURE = 30;
/** A turn that has been quiet for this long was abandoned, and is not still running. */
const ABANDONED_AFTER_MS = 10 * 60_000;

export interface Collection extends NewConversations {
  /** Conversations that are new, and have to wait for another run. */
  isCutShort: boolean;
}

export interface CollectOptions {
  read: Set<string>;
  bullets: Rule[];
  hadRule: HadRule;
  turnsToJudge: number;
}

/** The failures that most conversations have had, each with its last occurrence in each of them. */
async function recurringFailures(copies: Copy[], read: Set<string>): Promise<Moment[][]> {
  const bySignature = new Map<string, Map<string, Moment & { at: string }>>();
  const pace = createPacer();
  for (const { id: conversation, failures, endedAt: at } of copies) {
    for (const [id, signature] of failures) {
      if (!bySignature.has(signature)) bySignature.set(signature, new Map());
      bySignature.get(signature)!.set(conversation, { id, conversation, at });
    }
    await pace();
  }
  return [...bySignature.values()]
    .filter(({ size }) => size > 1)
    .sort((a, b) => b.size - a.size)
    .slice(0, MAX_FAILURES)
    .map((occurrences) => [...occurrences.values()].sort(byTime).reverse().slice(0, CONVERSATIONS_PER_FAILURE))
    .filter((occurrences) => occurrences.some(({ id }) => !read.has(id)));
}

function turnsAwaitingVotes({ turns, openTurn, endedAt }: Copy, read: Set<string>): string[] {
  const isRunning = Date.now() - Date.parse(endedAt) < ABANDONED_AFTER_MS;
  return turns.filter((turn) => !read.has(turnMark(turn)) && !(isRunning && turn === openTurn));
}

export async function collect(
  found: Found,
  { read, bullets, hadRule, turnsToJudge }: CollectOptions,
): Promise<Collection> {
  const copies = [...found.conversations.values()].flat();
  const groups = await recurringFailures(copies, read);
  const failures = new Map<string, Message | undefined>(groups.flat().map(({ id }) => [id, undefined]));
  const isNeeded = (copy: Copy): boolean =>
    copy.messages.some((id) => !read.has(id)) ||
    copy.failures.some(([id]) => failures.has(id)) ||
    (bullets.length > 0 && turnsAwaitingVotes(copy, read).length > 0);

  const picker = createTurnPicker(bullets, hadRule);
  const [taken, marks, pace] = [new Set<string>(), new Set<string>(), createPacer()];
  const byConversation = new Map<string, Message[]>();
  let [tokens, isCutShort] = [0, false];
  for await (const [conversation, copy] of readCopies(copies.filter(isNeeded))) {
    const isFull = tokens >= MAX_TOKENS_PER_RUN;
    const messages = byConversation.get(copy.id) ?? [];
    for (const [index, step] of conversation.steps.entries()) {
      if (failures.has(step.id)) failures.set(step.id, failureAt(conversation, index));
      if (!isByPerson(step) || read.has(step.id) || taken.has(step.id)) continue;
      isCutShort ||= isFull;
      for (const message of isFull ? [] : messagesAt(conversation, index)) {
        messages.push(message);
        tokens += estimateTokens(message.text);
      }
      taken.add(step.id);
      await pace();
    }
    if (messages.length > 0) byConversation.set(copy.id, messages);
    const turns = isFull ? [] : turnsAwaitingVotes(copy, read);
    for (const turn of turns) marks.add(turnMark(turn));
    await picker.consider(conversation, copy, new Set(turns));
  }

  await nextTurn();
  const open: Collection["open"] = (moments) => openMoments(found, hadRule, moments);
  const picked = picker.pick(turnsToJudge);
  const episodes = groupBy(await open(picked.map(({ message }) => message)), ({ id }) => id);
  for (const { mark } of picked) marks.delete(mark);
  return {
    fromStrangers: found.isLog,
    // A fork's words come after its parent's.
    messages: [...byConversation.values()]
      .map((messages) => messages.sort(byTime))
      .reverse()
      .sort(([a], [b]) => byTime(a!, b!))
      .flat(),
    failures: groups
      .map((group) => group.flatMap(({ id }) => failures.get(id) ?? []))
      .filter((group): group is RecurringFailure => group.length > 1),
    turns: picked.flatMap((turn) => episodes.get(turn.message.id)?.map((episode) => ({ ...turn, episode })) ?? []),
    turnsPassedOver: [...marks],
    isCutShort,
    open,
  };
}
