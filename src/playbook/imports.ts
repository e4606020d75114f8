// Claude Code pulls the file that `@path` names into its prompt. One backslash stops that.

/** The sign starts a word or follows Markdown's own marks, and what could be a path follows it. */
const LIVE_SIGN = /(?<=^|[\s*_`>[\])]|\\[!-/:-@[-`{-~])@(?=[\p{L}\p{N}./_~-])/gu;
/** In a list item, the CLI reads the words of a code span too. */
const LIVE_SIGN_IN_CODE = /(?<=\s)@(?=[\p{L}\p{N}./_~-])/gu;
/** An escape, a plain tag or link target, a code span, or else a mark that may take a backtick for itself. */
const INLINE = /\\.|<[^<>`"'\n]*>|\]\([^()<`"'\\\n]*\)|(?<!`)(`+)(?!`)[^\n]*?(?<!`)\1(?!`)|(`|<[a-z/!?]|\][([])/gi;

/** With no regard to code spans. A second backslash would only escape the first. */
export const escapeEveryImport = (text: string): string =>
  text.replace(/(?<!\\)(?:\\\\)+(?=@)/g, "\\").replace(LIVE_SIGN, "\\@");

/** Escapes each `@` that would import, in a paragraph or in a list item. Fenced code is for the caller to leave out. */
export function escapeImports(prose: string): string {
  if (!prose.includes("@")) return prose;
  let [escaped, position] = ["", 0];
  for (const { 0: found, 1: ticks, 2: doubt, index } of prose.matchAll(INLINE)) {
    // From here on, what looks like the start of a code span may be the end of one.
    if (doubt) break;
    if (!ticks) continue;
    escaped += escapeEveryImport(prose.slice(position, index)) + found.replace(LIVE_SIGN_IN_CODE, "\\@");
    position = index + found.length;
  }
  return escaped + escapeEveryImport(prose.slice(position));
}

/** For a reader that imports nothing. A backslash that the text's author could have meant, as in `f(\@list)`, stays. */
export const unescapeImports = (prose: string): string => prose.replace(/(?<=^|[\s*_`>[\])"'])\\@/g, "@");
