// Picks the turns that are worth a judgement: for each bullet, those that bring it up most plainly.
import type { Message } from "../../../engine/from-conversations/episode";
import { bearingOn } from "../../../engine/from-conversations/bearing";
import { turnMark, type TurnToJudge } from "../../../engine/from-conversations/ports";
import { createPacer } from "../../../base/pacing";
import type { Rule } from "../../../engine/curation/rules";
import { groupBy } from "../../../base/groups";
import { isByPerson, isWork, type Conversation } from "../../../transcripts/conversation";
import { instructionsAt, messageAt } from "../../../transcripts/messages";
import type { Copy } from "./find";
import type { HadRule } from "./loaded";

const CHARS_SEARCHED = 600;
const RULES_PER_TURN = 4;
/** Far more than one run can judge, so older conversations need not be searched. */
const ENOUGH_CANDIDATES = 2000;

interface Candidate {
  rule: Rule;
  strength: number;
  message: Message;
  mark: string;
}

export interface TurnPicker {
  /** `turns` are the ids of those that are finished and have not been judged. */
  consider(conversation: Conversation, copy: Copy, turns: Set<string>): Promise<void>;
  /** Every bullet gets its best turn before any gets its second. */
  pick(count: number): Omit<TurnToJudge, "episode">[];
}

export function createTurnPicker(bullets: Rule[], hadRule: HadRule): TurnPicker {
  const bearingsOf = bearingOn(bullets);
  const candidates = new Map<string, Candidate>();
  const pace = createPacer();

  async function consider(conversation: Conversation, copy: Copy, turns: Set<string>): Promise<void> {
    if (bullets.length === 0 || candidates.size >= ENOUGH_CANDIDATES) return;
    const { steps, transcript } = conversation;
    const firstWork = steps.findIndex(isWork);
    const best = new Map<Rule, { strength: number; index: number }>();
    for (const [index, step] of steps.entries()) {
      // A product's assistant follows a rule in what it says, and a coding agent in what it does.
      const tells = step.kind === "action" || (transcript.format.isPublic ? step.kind === "agent" : isByPerson(step));
      if (!tells || index < firstWork || !turns.has(step.turn)) continue;
      for (const [rule, strength] of bearingsOf(step.text!.slice(0, CHARS_SEARCHED))) {
        if (strength > (best.get(rule)?.strength ?? 0)) best.set(rule, { strength, index });
      }
      await pace();
    }
    for (const [rule, { strength, index }] of best) {
      const key = `${rule.key} ${conversation.id}`;
      if (candidates.has(key) || !(await hadRule(copy, instructionsAt(conversation, index), rule.content))) continue;
      candidates.set(key, {
        rule,
        strength,
        message: messageAt(conversation, index),
        mark: turnMark(steps[index]!.turn),
      });
      await pace();
    }
  }

  function pick(count: number): Omit<TurnToJudge, "episode">[] {
    const strongestFirst = [...candidates.values()].sort((a, b) => b.strength - a.strength);
    const inTurns = [...groupBy(strongestFirst, ({ rule }) => rule.key).values()]
      .flatMap((ofRule) => ofRule.map((candidate, place) => ({ candidate, place })))
      .sort((a, b) => a.place - b.place)
      .map(({ candidate }) => candidate);
    return [...groupBy(inTurns, ({ message }) => message.id).values()].slice(0, count).map((atStep) => ({
      message: atStep[0].message,
      mark: atStep[0].mark,
      rules: atStep.slice(0, RULES_PER_TURN).map(({ rule }) => rule),
    }));
  }

  return { consider, pick };
}
