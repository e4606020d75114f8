// A theme: one subject that comes up in conversations, with all that was said of it.
import { groupBy } from "../../base/groups";
import { closest } from "../../playbook/similarity";
import { byTime, isOwnWords, labelOf, type Message, type Moment, type Quote } from "./episode";

const MAX_QUOTE_CHARS = 400;
/** Enough to show a wish and its reversal. */
const CITATIONS_PER_CONVERSATION = 3;

/** The firmest first. */
export const THEME_KINDS = ["outdated", "correction", "preference", "failure", "request"] as const;

export interface Citation {
  /** The conversation. */
  source: string;
  label: string;
  context: string;
  quote: Quote;
  /** It cannot be understood without what the agent did. */
  needsContext?: boolean;
}

export interface Theme {
  key: string;
  kind: (typeof THEME_KINDS)[number];
  lesson: string;
  /** Oldest first. */
  citations: Citation[];
  /** A `loose` theme was named without sight of all others. A `curated` one has had nothing added since. */
  stage: "loose" | "open" | "curated";
}

/** A long message is quoted from the sentence that is closest to the lesson. The quote is always part of the message. */
function passageOf(text: string, lesson: string): string {
  if (text.length <= MAX_QUOTE_CHARS) return text;
  const sentences = [...text.matchAll(/\S.*?(?:[.!?](?= )|[。！？]|$)/g)];
  const start = Math.min(closest(lesson, sentences, ([words]) => words)[0]?.index ?? 0, text.length - MAX_QUOTE_CHARS);
  const passage = text.slice(start, start + MAX_QUOTE_CHARS);
  const isCutAtStart = start > 0 && !sentences.some(({ index }) => index === start);
  return passage
    .replace(isCutAtStart ? /^\S{0,30} |^[\uDC00-\uDFFF]/ : /^/, "")
    .replace(start + MAX_QUOTE_CHARS < text.length ? / \S{0,30}$|[\uD800-\uDBFF]$/ : /$/, "");
}

export function cite(message: Message, lesson: string): Citation {
  const { id: episode, conversation: source, speaker, at, text, context } = message;
  return { source, label: labelOf(message), context, quote: { text: passageOf(text, lesson), speaker, episode, at } };
}

export const momentOf = ({ source, quote }: Citation): Moment => ({ id: quote.episode, conversation: source });

export const conversationsIn = (citations: Citation[]): number => new Set(citations.map(({ source }) => source)).size;

export const oldestFirst = (a: Citation, b: Citation): number => byTime(a.quote, b.quote);

/** Keeps the first one's key. The lesson is that of the theme with the latest words, since the later wish wins. */
export function combine(themes: [Theme, ...Theme[]], stage: Theme["stage"]): Theme {
  const all = themes.flatMap(({ citations }) => citations);
  const once = [...new Map(all.map((item) => [`${item.quote.episode} ${item.quote.speaker}`, item])).values()];
  const citations = [...groupBy(once.sort(oldestFirst), ({ source }) => source).values()]
    .flatMap((group) => group.slice(-CITATIONS_PER_CONVERSATION))
    .sort(oldestFirst);
  const { lesson } = themes.findLast((theme) => theme.citations.includes(citations.at(-1)!)) ?? themes[0];
  const kind = THEME_KINDS.find((kind) => themes.some((theme) => theme.kind === kind))!;
  return { key: themes[0].key, kind, lesson, citations, stage };
}

/** One correction or preference in the user's own words is enough. All else must recur, and strangers' words more. */
export function isWellFounded(kind: Theme["kind"], citations: Citation[]): boolean {
  const own = citations.filter(({ quote }) => isOwnWords(quote));
  if (own.some(({ quote }) => quote.speaker === "owner" || kind !== "request")) return true;
  const trusted = citations.filter(({ quote }) => quote.speaker !== "stranger");
  // What strangers ask for is never policy, however many they are.
  const showsFault = kind === "correction" || kind === "failure";
  return conversationsIn(trusted) >= 2 || (showsFault && conversationsIn(citations) >= 3);
}

export const isDue = ({ stage, kind, citations }: Theme): boolean => stage === "open" && isWellFounded(kind, citations);
