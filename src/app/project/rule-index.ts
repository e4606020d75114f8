// Which rule of the ledger each bullet of a playbook is.
import { digest } from "../../base/digest";
import { groupBy } from "../../base/groups";
import { findRules, type Wording } from "../../playbook/identity";
import { bulletKey, digestInKey } from "../../playbook/keys";
import type { PlacedBullet, Playbook } from "../../playbook/types";
import type { KnownWording, LedgerState } from "../../store/ledger-state";

export type KeyedWording = Wording & { key: string };

export interface RuleIndex {
  /** A bullet that the ledger has not met gets the key of its present wording. */
  keyOf(bullet: PlacedBullet): string;
  bulletOf(key: string): PlacedBullet | undefined;
  /** The bullets that the ledger has met. */
  known: ReadonlyMap<PlacedBullet, string>;
  /** The keys of those whose words the ledger has not seen. */
  edited: string[];
}

/** The key of the rule that a wording's key belongs to. */
export const ruleBehind = ({ wordings }: LedgerState, key: string): string => wordings.get(key)?.key ?? key;

/** A wording of which only the digest is known gets its text from a bullet that has it. */
function withTexts(wordings: Map<string, KnownWording>, bullets: PlacedBullet[]): KeyedWording[] {
  const whole = [...wordings.values()].filter((wording): wording is KeyedWording => wording.content !== undefined);
  if (whole.length === wordings.size) return whole;
  const byDigest = groupBy(bullets, ({ content }) => digest(content));
  const found = [...wordings].flatMap(([name, wording]) => {
    const content = wording.content === undefined && byDigest.get(digestInKey(name))?.[0].content;
    return content ? [{ ...wording, content }] : [];
  });
  return [...whole, ...found];
}

interface Options {
  /** By the rule's key. Whatever it says, a proposal that has never been in the file has no line to be reworded in. */
  mayBeReworded?: (key: string) => boolean;
  /** Hears of each key that is given out while the ledger lacks its text. */
  onNewKey?: (wording: KeyedWording) => void;
}

export function indexRules(
  { bullets }: Playbook,
  { wordings, proposals, events }: LedgerState,
  { mayBeReworded, onNewKey }: Options = {},
): RuleIndex {
  // A rule's latest wording comes first.
  const pairs = findRules(withTexts(wordings, bullets).reverse(), bullets, {
    ruleOf: ({ key }) => key,
    mayBeReworded: ({ key }) => (events.has(key) || !proposals.has(key)) && (mayBeReworded?.(key) ?? true),
  });
  const known = new Map([...pairs].map(([{ key }, bullet]) => [bullet, key]));
  const byKey = new Map([...pairs].map(([{ key }, bullet]) => [key, bullet]));
  return {
    known,
    edited: [...pairs].flatMap(([{ key, content }, bullet]) => (content === bullet.content ? [] : key)),
    bulletOf: (key) => byKey.get(key),
    keyOf(bullet) {
      const key = known.get(bullet) ?? bulletKey(bullet);
      if (wordings.get(key)?.content === undefined) onNewKey?.({ key, id: bullet.id, content: bullet.content });
      return key;
    },
  };
}
