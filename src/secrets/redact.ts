// Runs on every stored record and inside admission, so it is synchronous, and nothing in the text can switch it off.
import { secretsInCommands } from "./commands";
import { secretsInFormats } from "./formats";
import { namedSecrets } from "./names";
import { knownTokens } from "./tokens";
import type { Span } from "./values";

export const REDACTED = "[redacted]";

/** What stands in for personal data. A bare `[id]` or `[card]` would be taken for a route in a web project. */
export const PLACEHOLDERS = {
  email: "[email]",
  phone: "[phone]",
  card: "[card number]",
  account: "[account number]",
  id: "[id number]",
  address: "[ip address]",
} as const;

const LABELS = [REDACTED, ...Object.values(PLACEHOLDERS)].map((placeholder) => placeholder.slice(1, -1));
const PLACEHOLDER = new RegExp(String.raw`\[(?:${LABELS.join("|")})\\?\]`, "i");
const MAX_PASSES = 4;
const NEARBY_CHARS = 2000;

const secretsIn = (text: string): Span[] =>
  knownTokens(text).concat(namedSecrets(text), secretsInCommands(text), secretsInFormats(text));

/** The text before, between and after the spans, which may overlap. */
function around(text: string, spans: Span[]): string[] {
  const pieces: string[] = [];
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) pieces.push(text.slice(done, start));
    done = Math.max(done, end);
  }
  return [...pieces, text.slice(done)];
}

const edgesOf = (piece: string): string =>
  piece.length > 2 * NEARBY_CHARS ? `${piece.slice(0, NEARBY_CHARS)} ${piece.slice(-NEARBY_CHARS)}` : piece;

export function redactSecrets(text: string): string {
  // Taking out one secret can bare another nearby. A text that is built to do so without end is dropped whole.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = secretsIn(text);
    if (spans.length === 0) return text;
    const pieces = around(text, spans);
    const redacted = pieces.join(REDACTED);
    if (redacted === text || secretsIn(pieces.map(edgesOf).join(REDACTED)).length === 0) return redacted;
    text = redacted;
  }
  return REDACTED;
}

/** True also when the secret has already been redacted: a rule with a hole in it is of no use. */
export const holdsSecret = (text: string): boolean => text.includes(REDACTED) || secretsIn(text).length > 0;

/** True only for what is certainly a credential, and not for a guess from a name such as `password=`. */
export const holdsToken = (text: string): boolean => knownTokens(text).length > 0;

export const holdsPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);
