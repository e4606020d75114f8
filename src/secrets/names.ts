// Secrets that are guessed from the name before them, in code, settings and prose.
import { isCode, isCommonWord, isDescription, isGenerated, isLiteral, isOpaque, valueAt, whole } from "./values";
import type { Span, Value } from "./values";

const FOREIGN_PASSWORD =
  "密码|密碼|口令|パスワード|비밀번호|пароль|contraseña|senha|passwort|kennwort|mot de passe|wachtwoord|hasło";
const FOREIGN_KEY = "密钥|密鑰|秘钥|令牌|トークン|キー|토큰|токен|ключ|clave|jeton|schlüssel";
const ENDING = String.raw`(?:[_-]?(?:\d{1,2}|base|data|value|prod(?:uction)?|staging|dev|live))?`;
const NAME = new RegExp(
  String.raw`(?:(pass(?:w(?:or)?d|phrase|code)?|pwd?|psk|${FOREIGN_PASSWORD})|secret|token|key|credentials?|creds|auth|_pat|appid|sess(?:ion)?id(?==)|${FOREIGN_KEY})${ENDING}(?![a-z_])`,
  "gi",
);

const QUOTE = String.raw`(?:\\{0,3}["'\x60]|&quot;)`;
/** What may stand between a name and its value. The first that fits is taken. */
const LINK = new RegExp(
  [
    String.raw`(?<field>${QUOTE}?,?\s{1,20}${QUOTE}?value${QUOTE}?[:=] ?|(?<=<[\w:.-]{3,60})>(?:<!\[CDATA\[)?)`,
    String.raw`(?<tight>=(?![ =>])|:-)`,
    String.raw`(?<apart>(?::[ \t]?|(?<=(?:the|my) (?:api )?\w{3,10}))\r?\n\s{0,20}(?![\w.-]{1,80}:)| {1,20}(?:\||->|→) {1,3})`,
    String.raw`(?<loose>(?:${QUOTE}\]?|\*\*|: ?&?(?:str|string)(?= =))?[ \t]{0,20}(?::=|=>|[:：]|={1,3})(?:\*\*)?[ \t]{0,20})`,
    String.raw`(?<call>(?:(?<=(?:set|with)\w{3,30})\(|(?<=\(${QUOTE}[#\w]{3,40})${QUOTE}, ?)(?=${QUOTE}))`,
    String.raw`(?<prose>(?:, it)?['’]s |, it is |(?: (?:for|of|to|on|I|we|you|für|de|para|от|для) [\p{L}\d .@'-]{1,40}?)?(?: (?:is|was|(?:should|will|must) be|to|ist|lautet|est|es|é|è|это|[-–—])(?: (?:now|still|just|set to))?:? |: )| ?(?:就?是|改?[为為]|は|[는은])[:： ]?)`,
    String.raw`(?<space>[ \t]{1,3})`,
  ].join("|"),
  "iuy",
);

const NAME_START = /[\w.-]{0,40}$/;
const HARMLESS_NAME =
  /(?:(?:max|(?<!ad)min|num|total|next|page|[eb]os|pad|design|sort|cache|primary|foreign|partition|public|pub|publishable|idempotency|hot|mon|tur)[_-]?(?:token|key)|(?:by|com|sur|over|first|second|render)[_-]?pass)$/i;
const KEY_NAME =
  /(?:api|access|private|secret|client|auth|account|app|master|signing|encryption|licen[cs]e|subscription|refresh|bot)[ _-]?(?:key|token)|secret/i;
const SECRET_WORD = /pass|pwd|secret|token|key|cred/i;
const NAMES_A_SECRET = /^[A-Za-z_]*(?:[Pp]assword|[Ss]ecret|[Tt]oken|[Kk]ey)$/;
const END_OF_LINE = /^(?:[ \t]*(?:$|[\r\n#]|\\n)|[.。]\s*$|\. |[，。]|です)/;

type Link = "field" | "tight" | "apart" | "loose" | "call" | "prose" | "space";

interface Naming {
  /** The whole identifier, with the dashes of a flag. */
  name: string;
  /** A password may be any word, a key any string, and a mere `token` or `key` is often no credential at all. */
  kind: "password" | "key" | "token" | "vague";
  link: Link;
}

function kindOf(name: string, { 0: word, 1: password }: RegExpExecArray, before: string): Naming["kind"] {
  if (password) return /^(?:pass|pw)$/i.test(name) ? "token" : "password";
  if (KEY_NAME.test(before.slice(-14) + word) || /_KEY|TOKEN/.test(name)) return "key";
  return /^(?:key|auth|_pat|appid|sess)/i.test(word) ? "vague" : "token";
}

const isPhrase = (text: string): boolean => text.split(/[\s,.:]+/).some(isCommonWord);

function isSecret({ name, kind, link }: Naming, { text, isQuoted }: Value, after: string): boolean {
  if (!isLiteral(text)) return false;
  const isFlag = link === "space" && name.startsWith("-");
  if (kind === "vague") return isGenerated(text) && !(link === "space" && /^[a-f\d]{40}$/.test(text));
  if (link === "apart" || (link === "space" && !isFlag)) {
    if (kind !== "password") return isGenerated(text) || (link === "space" && /_/.test(name) && isOpaque(text));
    return isOpaque(text) || (isQuoted && name === "PASSWORD");
  }
  if (!isQuoted && link === "loose" && NAMES_A_SECRET.test(text)) return false;
  if (isOpaque(text) || isGenerated(text) || (kind === "password" && /^\d{4,}$/.test(text))) return true;
  if (kind === "token" || (kind === "key" && text.length < 6)) return false;

  // What is left could be a word, so it counts only where nothing but a value can stand.
  if (isQuoted || link === "field")
    return !isPhrase(text) && !(SECRET_WORD.test(text) && /^[a-z]+(?:[_.][a-z]+|[A-Z][a-z]+)+$/.test(text));
  if (isCode(text) || isCommonWord(text)) return false;
  if (link === "tight" && !/[a-z]/.test(name)) return true;
  if (SECRET_WORD.test(text) || !/^[\p{L}][\p{L}\d_-]{3,}$/u.test(text)) return false;
  if (link === "tight") return !/^[,)(]/.test(after);
  return kind === "password" && !isDescription(text) && (isFlag || END_OF_LINE.test(after));
}

export function namedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    LINK.lastIndex = NAME.lastIndex;
    const links = LINK.exec(text)?.groups;
    const value = links && valueAt(text, LINK.lastIndex);
    if (!value) continue;
    const before = text.slice(Math.max(0, match.index - 40), match.index);
    const name = NAME_START.exec(before)![0] + match[0];
    const isVerdict = name === "PASS" && !links.tight;
    if (HARMLESS_NAME.test(name) || isVerdict) continue;
    const link = Object.keys(links).find((key) => links[key] !== undefined) as Link;
    if (!isSecret({ name, kind: kindOf(name, match, before), link }, value, text.slice(value.end, value.end + 20)))
      continue;
    spans.push(whole(text, value));
    NAME.lastIndex = spans.at(-1)!.end;
  }
  return spans;
}
