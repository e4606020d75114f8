// Code's checks on what the Reflector says of an episode.
import { byteLength } from "../playbook/measure";
import { isOwnWords, type Episode, type Quote } from "./episode";
import type { Evidence } from "./ports";

/** A shorter piece of a message, such as "no", would be found anywhere. */
const MIN_QUOTE_BYTES = 8;
const MAX_QUOTE_CHARS = 500;

const escape = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** The quote as the transcript has it, or undefined if nobody said it. Case, spacing and quote marks may differ. */
export function findQuote(claimed: string, { id, at, before, turn }: Episode): Quote | undefined {
  const core = claimed
    .replace(/^[A-Z ]{4,30}: /, "")
    .replace(/^[\s"'“”‘’「」]+|[\s"'“”‘’「」.…]+$/g, "")
    .slice(0, MAX_QUOTE_CHARS);
  if (!core) return undefined;
  const pattern = new RegExp(
    escape(core)
      .replace(/\s+/g, "\\s+")
      .replace(/["'“”‘’]/g, `["'“”‘’]`),
    "i",
  );
  const quotes = [...turn, ...before].flatMap(({ speaker, text }) => {
    const found = speaker && pattern.exec(text)?.[0];
    return found && (byteLength(found) >= MIN_QUOTE_BYTES || found === text)
      ? [{ text: found, speaker, episode: id, at }]
      : [];
  });
  return quotes.find(isOwnWords) ?? quotes[0];
}

/** The user's own words are enough. Anything else must recur, and what strangers say must recur more. */
export function isWellFounded(evidence: Evidence[]): boolean {
  if (evidence.some(({ quote }) => !quote || isOwnWords(quote))) return true;
  const needed = evidence.some(({ quote }) => quote?.speaker === "stranger") ? 3 : 2;
  return new Set(evidence.map(({ source }) => source)).size >= needed;
}

const squeeze = (text: string): string => text.replace(/\s+/g, " ");

/** Tells whether the agent had a rule in front of it throughout the episode. */
export function loadedIn({ instructions }: Episode): (rule: string) => boolean {
  const texts = instructions.map(squeeze);
  return (rule) => texts.length > 0 && texts.every((text) => text.includes(squeeze(rule)));
}
