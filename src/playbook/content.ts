// A bullet's text: making it inert, and telling when two texts are the same.
import { COUNTS_PATTERN, ID_PATTERN } from "./syntax";

// Joiners spell words in Arabic and Indic scripts; anywhere else they only hide things.
const INVISIBLE = /(?<![\p{sc=Arabic}\u0900-\u0DFF])[\u200C\u200D]|(?![\u200C\u200D])[\p{Cf}\p{Cc}\p{Cs}\p{DI}]/gu;
const ECHOED_HEAD = new RegExp(String.raw`(?:\[[a-z]{1,10}-\w{1,9}\] ?)?${COUNTS_PATTERN} ?(?:::)?`, "gi");
const LEADING_SYNTAX = new RegExp(String.raw`^(?:[-*+] |#{1,6} |::(?= )|\[${ID_PATTERN}\] ?:*| )+`, "i");
const ID_IN_BRACKETS = /\[([a-z]{1,10}-\d{5,9})\]/gi;
const IMPORT_SIGN = /(?<![\p{L}\p{N}\\])\\*@|(?<=[\p{L}\p{N}])\\+@/gu;

export const oneLine = (text: string): string => text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim();

function stripSyntax(text: string): string {
  return oneLine(text.replace(ECHOED_HEAD, " ").replace(LEADING_SYNTAX, "").replace(ID_IN_BRACKETS, "$1"));
}

export const withoutImports = (text: string): string => text.replace(IMPORT_SIGN, "\\@");

/** One line that cannot act as a bullet, a heading, a comment, counters or an `@path` import. */
export function toInertText(raw: string): string {
  let text = oneLine(oneLine(raw).replace(INVISIBLE, ""));
  // Removing one piece of syntax can join its neighbours into another.
  for (let previous = ""; previous !== text;) [previous, text] = [text, stripSyntax(text)];
  return withoutImports(text.replaceAll("<!--", "<\\!--").replaceAll("-->", "--\\>"));
}

/** Equal for texts that differ only in case, spacing, code marks, bold or the final stop. */
export function sameTextKey(text: string): string {
  return oneLine(text.normalize("NFKC").replace(/`|\*\*(?=\S)|(?<=\S)\*\*|\\(?=@)/g, ""))
    .replace(/[.。!;]{1,3}$/, "")
    .toLowerCase();
}
