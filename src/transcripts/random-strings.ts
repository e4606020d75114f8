// A long random string may be a key of a shape that nobody has listed.
import { REDACTED } from "../secrets/redact";

const LONG_STRING = /(?<![\w+/-]|@sha256:)[\w+/-]{24,}=*/g;
const LONG_PART = /(?<![\w+])[\w+]{24,}=*/g;
const HEX = /^(?:[A-Za-z]{1,10}_|0x)?[a-f\d]{32,}$/i;
const COMMIT = /^[a-f\d]{40}$/;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const SYLLABLES = /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}$/i;

/** An identifier falls into words at its capitals and digits, and a random string into crumbs. */
function isRandom(text: string): boolean {
  const pieces = text.match(PIECE) ?? [];
  const { length } = pieces.join("");
  const inWords = pieces.filter((piece) => piece.length < 20 && SYLLABLES.test(piece)).join("").length;
  return inWords < length * (length < 3 * pieces.length ? 0.7 : 0.45);
}

const count = (text: string, kind: RegExp): number => text.length - text.replace(kind, "").length;

/** Paths and branch names have slashes and dashes too, but few capitals. */
const isBase64 = (text: string): boolean =>
  /[A-Z][a-z\d]?[A-Z]/.test(text) &&
  count(text, /[A-Z]+/g) > text.length / 5 &&
  count(text, /[a-z]+/g) > text.length / 5 &&
  isRandom(text);

function isKey(part: string): boolean {
  if (HEX.test(part)) return !COMMIT.test(part);
  return /\d[A-Za-z]+\d/.test(part) && isRandom(part);
}

export const redactRandomStrings = (text: string): string =>
  text.replace(LONG_STRING, (string) =>
    isBase64(string) ? REDACTED : string.replace(LONG_PART, (part) => (isKey(part) ? REDACTED : part)),
  );
