// Credentials that are known by their shape alone.
import { matchesOf, type Span } from "./values";
import { secretlintTokens } from "./secretlint";

/** secretlint knows some of these only at their exact length, but a key that was cut short is a leak too. */
const LOOSER_SHAPES = [
  String.raw`[sr]k[-_](?=[\w-]{0,200}\d)[\w-]{20,}`,
  String.raw`[sr]k_(?:live|test)_\w{16,}`,
  String.raw`sk-(?:ant-|proj-|or-)?[A-Za-z\d]{32,}`,
  String.raw`(?:gh[pousr]|github_pat|npm|hf|gsk|shpat)_(?=\w{0,200}?[A-Za-z\d]{20})\w+`,
  String.raw`xox[abeposr]-[\w-]{10,}`,
  String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
];
const OTHER_SHAPES = [
  String.raw`(?:do[opr]_v1|whsec|sbp|sb_secret|r8|lsv2_(?:pt|sk)|pscale_(?:tkn|pw)|sntry[su])_[\w+=]{20,}`,
  String.raw`(?:gl(?:pat|rt|dt|ptt)|xai|pypi|pplx|nvapi|GOCSPX|PMAK|xkeysib|AGE-SECRET-KEY)-[\w-]{20,}`,
  String.raw`(?:AKIA|ASIA)[A-Z\d]{16}\b`,
  String.raw`AIza[\w-]{35,}`,
  String.raw`(?:ya29|dp\.(?:pt|st))\.[\w.-]{30,}`,
  String.raw`ATATT3[\w=-]{30,}`,
  String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`,
];

const SHAPE = new RegExp(String.raw`(?<![\w-])(?:${[...LOOSER_SHAPES, ...OTHER_SHAPES].join("|")})`, "g");
/** A rule may name the first line of a key, so something of the key has to follow. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?=\s*$|[ \r]?\n|\\+[rn]| ?MI|[^]{0,200}?[A-Za-z\d+/]{32})[^]*?(?:-----END [A-Z ]{1,50}-----|$)|PuTTY-User-Key-File-\d:[^]*?(?:Private-MAC: \w+|$)/g;
/** Written out, since V8 skips ahead on fifteen classes and not on a count of fifteen. */
const LONG_WORD = new RegExp(`${String.raw`[\w.+/=-]`.repeat(15)}+`, "g");
/** Paths and identifiers seldom have any of these, and a random string all but always does. */
const JUMBLE = /\d[A-Za-z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[a-z]\d{3}|-\d{9}/;
const WORD = /^(?:[A-Z]?[a-z]{1,15}(?:\d{1,3}[a-z]{0,2})?|[A-Z]{1,15}\d{0,2}|\d{0,8})$/;
const BLANKED = /x{8}|X{8}/;

/** Leaves out a branch such as `sk-1234-fix-login-redirect`, and the examples in manuals. */
const isIssued = (token: string): boolean =>
  !token.split(/[-_.]/).every((part) => WORD.test(part)) && !BLANKED.test(token);

/** The rules are many and slow, so they see only the words that could be tokens, one to a line. */
export function knownTokens(text: string): Span[] {
  const spans = matchesOf(PRIVATE_KEY, text).map(({ index, 0: key }) => ({ start: index, end: index + key.length }));
  const words = matchesOf(LONG_WORD, text).map(({ index, 0: word }) => {
    const escape = text[index - 1] === "%" ? 2 : text[index - 1] === "\\" && "nrt".includes(word[0]!) ? 1 : 0;
    return { start: index + escape, word: word.slice(escape) };
  });
  if (words.length === 0) return spans;
  const own = foundIn(words, (lines) =>
    matchesOf(SHAPE, lines).map(({ index, 0: token }) => ({ start: index, end: index + token.length })),
  );
  const jumbled = words.filter(({ word }) => word.length >= 24 && JUMBLE.test(word));
  const tokens = jumbled.length > 0 ? own.concat(foundIn(jumbled, secretlintTokens)) : own;
  return spans.concat(tokens.filter(({ start, end }) => isIssued(text.slice(start, end))));
}

/** Searches all the words at once, and gives each find its place in the text that they came from. */
function foundIn(words: { start: number; word: string }[], search: (lines: string) => Span[]): Span[] {
  let [at, lineStart] = [0, 0];
  return search(words.map(({ word }) => word).join("\n"))
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => {
      while (start > lineStart + words[at]!.word.length) lineStart += words[at++]!.word.length + 1;
      const shift = words[at]!.start - lineStart;
      return { start: start + shift, end: end + shift };
    });
}
