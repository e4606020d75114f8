// A bullet's text: making it inert, and telling when two texts are the same.
import { escapeComments, inertLines } from "./block";
import { escapeImports } from "./imports";
import { COUNTS_PATTERN, ID_PATTERN, KEEP_COMMENT } from "./syntax";

// Joiners spell words in Arabic and Indic scripts; anywhere else they only hide things.
const INVISIBLE = /(?<![\p{sc=Arabic}\u0900-\u0DFF])[\u200C\u200D]|(?![\u200C\u200D])[\p{Cf}\p{Cc}\p{Cs}\p{DI}]/gu;
const EMOJI_OR_INVISIBLE = new RegExp(
  String.raw`(\p{ExtPict}[\uFE0F\p{EMod}]?(?:\u200D(?=\p{ExtPict}))?|[\t\n])|${INVISIBLE.source}`,
  "gu",
);
const ECHOED_HEAD = new RegExp(String.raw`(?:\[[a-z]{1,10}-\w{1,9}\] ?)?${COUNTS_PATTERN} ?(?:::)?`, "gi");
const LEADING_SYNTAX = new RegExp(String.raw`^(?:[-*+] |#{1,6} |::(?= )|\[${ID_PATTERN}\] ?:*| )+`, "i");
const ID_IN_BRACKETS = /\[([a-z]{1,10}-\d{5,9})\]/gi;

export const oneLine = (text: string): string => text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim();

function stripSyntax(text: string): string {
  return oneLine(text.replace(ECHOED_HEAD, " ").replace(LEADING_SYNTAX, "").replace(ID_IN_BRACKETS, "$1"));
}

/** One line that cannot act as a bullet, a heading, a comment, counters or an `@path` import. */
export function toInertText(raw: string): string {
  let text = oneLine(oneLine(raw).replace(INVISIBLE, ""));
  // Removing one piece of syntax can join its neighbours into another.
  for (let previous = ""; previous !== text;) [previous, text] = [text, stripSyntax(text)];
  return escapeImports(escapeComments(text));
}

/** Like `toInertText`, for a text that a person wrote: its line breaks, indents, fenced code and `ace:keep` stay. */
export function toInertBlock(raw: string): string {
  return inertLines(
    raw
      .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n")
      .replace(EMOJI_OR_INVISIBLE, "$1")
      .trim(),
  );
}

export const withoutKeep = (text: string): string =>
  text.includes(KEEP_COMMENT) ? text.replace(new RegExp(String.raw`[ \t]?${KEEP_COMMENT}`, "g"), "") : text;

const CODE_OR_ESCAPE = /(?<![`\\])(`+)(?!`)(.*?)(?<!`)\1(?!`)|\\([!-/:-@[-`{-~])/g;
const EMPHASIS = /(?<![\p{L}\p{N}*_/.])(\*{1,3}|_{1,3})(?=[^\s*/.])(.{1,500}?)(?<=[^\s*/])\1(?![\p{L}\p{N}*])/gu;

/** A formatter swaps `*` for `_`, and adds and drops backslashes, but leaves code alone: there `_x_` is not `x`. */
function withoutMarkup(text: string): string {
  const code: string[] = [];
  const prose = text.replaceAll("\0", "").replace(CODE_OR_ESCAPE, (_, __, span?: string, escaped?: string) => {
    if (span === undefined) return escaped!;
    code.push(span);
    return "\0";
  });
  // Bold and italics can lie one inside the other.
  return prose
    .replace(EMPHASIS, "$2")
    .replace(EMPHASIS, "$2")
    .replaceAll("\0", () => code.shift()!);
}

/** The key that stored digests are made from. It can never change, or what is stored under them is lost. */
export function storedTextKey(text: string): string {
  return oneLine(text.normalize("NFKC").replace(/`|\*\*(?=\S)|(?<=\S)\*\*|\\(?=@)/g, ""))
    .replace(/[.。!;]{1,3}$/, "")
    .toLowerCase();
}

/** Equal for texts that differ only in case, wrapping, code marks, emphasis, escapes, `ace:keep` or the final stop. */
export function sameTextKey(text: string): string {
  const hasMarkup = /[*_\\<]/.test(text);
  return storedTextKey(hasMarkup ? withoutMarkup(oneLine(withoutKeep(text))).replace(/\\(?=!--|>)/g, "") : text);
}
