// Where agents acted against the file's rules.
import { isOwnWords } from "../../engine/from-conversations/episode";
import type { Evidence } from "../../engine/ports";
import { onceForEach } from "../../base/recent";
import { ownRuleKey } from "../../engine/curation/rules";
import { ownRules, type OwnRule } from "../../playbook/own-rules";
import { closest } from "../../playbook/similarity";
import type { PlacedBullet } from "../../playbook/types";
import type { IgnoredRule, QuoteView } from "../../protocol/views";
import { type LedgerState } from "../../store/ledger-state";
import type { RecordOf } from "../../store/records";
import { acceptedAt, type ProjectState } from "../project/state";

type StoredViolation = RecordOf<"sighted">;

const violationsOf = (ledger: LedgerState, key: string): StoredViolation[] => [
  ...(ledger.violations.get(key)?.values() ?? []),
];

export const quoteView = ({ label, quote }: Pick<StoredViolation, "label" | "quote">): QuoteView => ({
  label,
  text: quote.text,
  speaker: quote.speaker,
  episode: quote.episode,
});

/** Of the user's own words if there are any, those that come closest to the rule. */
export function bestQuote(evidence: Evidence[], rule: string): QuoteView | undefined {
  const quoted = evidence.flatMap(({ label, quote }) => (quote ? [{ label, quote }] : []));
  const own = quoted.filter(({ quote }) => isOwnWords(quote));
  const [best] = quoted.length > 1 ? closest(rule, own.length > 0 ? own : quoted, ({ quote }) => quote.text) : quoted;
  return best && quoteView(best);
}

function toIgnored(
  rule: Pick<IgnoredRule, "content" | "line" | "lastLine" | "isOwn">,
  violations: StoredViolation[],
): IgnoredRule[] {
  if (violations.length === 0) return [];
  const newestFirst = violations.toSorted((a, b) => (a.quote.at < b.quote.at ? 1 : -1));
  const runs = [...new Set(violations.flatMap(({ run }) => run ?? []))];
  return [
    {
      ...rule,
      quotes: newestFirst.map(quoteView),
      unconfirmed: violations.filter(({ loaded }) => !loaded).length,
      runs,
    },
  ];
}

/** Most often ignored first. A bullet counts as ignored only where the agent had it. */
export const ignoredRules = onceForEach((state: ProjectState): IgnoredRule[] => {
  const { playbook, ledger } = state;
  if (ledger.violations.size === 0) return [];
  const fromOwn = (rule: OwnRule): IgnoredRule[] =>
    toIgnored(
      { content: rule.text, line: rule.line, lastLine: rule.lastLine, isOwn: true },
      violationsOf(ledger, ownRuleKey(rule)),
    );
  const fromBullets = [...state.rules.known]
    .sort(([a], [b]) => a.line - b.line)
    .flatMap(([{ content, line }, key]) =>
      toIgnored(
        { content, line, lastLine: line, isOwn: false },
        violationsOf(ledger, key).filter(({ loaded }) => loaded),
      ),
    );
  return [...ownRules(playbook).flatMap(fromOwn), ...fromBullets].sort((a, b) => b.quotes.length - a.quotes.length);
});

/** Of the conversations read since a bullet was accepted, how many had its mistake again. */
export function recurrence(state: ProjectState, bullet: PlacedBullet): { since: number; cameBack: number } | undefined {
  const { ledger } = state;
  const start = acceptedAt(state, bullet);
  if (!start || ledger.episodes.size === 0) return undefined;
  const again = violationsOf(ledger, state.rules.keyOf(bullet)).filter(({ quote }) => quote.at > start);
  const read = [...ledger.episodes.values()].filter(({ at }) => at > start);
  const since = new Set([...read.map(({ conversation }) => conversation), ...again.map(({ source }) => source)]);
  return { since: since.size, cameBack: again.length };
}
