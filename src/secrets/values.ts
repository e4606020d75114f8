// Reads the value that follows a name or a flag, and judges whether it could be a secret.

export interface Span {
  start: number;
  end: number;
}

export interface Value extends Span {
  text: string;
  isQuoted: boolean;
}

/** Faster than `matchAll`, which copies the pattern at every call. The pattern must be global and never match nothing. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** A value is judged by this many characters, so that a long word is not read again for every name inside it. */
const JUDGED_CHARS = 120;
const QUOTED = /^(\\{0,3}["'`]|&quot;)(?![\s,.;:)\]}+])((?:\\.|[^\n\\])+?)\1|^([“‘「«])([^\n”’」»]+)[”’」»]/;
const OPENING = /^(?:\\{0,3}["'`]|\*\*(?=\w))?/;
/** A comma, semicolon or ampersand ends a value only if another field follows. */
const BARE = /^(?:[^\s"'`\\,;&<\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]|\\[@$!]|<(?!\/)|[,;&](?![\w .-]{1,30}[=:]))+/;
const CLOSING = ".,;:)]}>&*?";
const REST = /[^\s"'`\\&<,;]*(?<![.)])|/y;

export function valueAt(text: string, at: number): Value | undefined {
  const ahead = text.slice(at, at + JUDGED_CHARS);
  const quoted = QUOTED.exec(ahead);
  const start = at + (quoted ? (quoted[1] ?? quoted[3]!) : OPENING.exec(ahead)![0]).length;
  const found = quoted ? (quoted[2] ?? quoted[4]!) : (BARE.exec(ahead.slice(start - at))?.[0] ?? "");
  let length = found.length;
  while (!quoted && length > 0 && CLOSING.includes(found[length - 1]!) && start + length < at + JUDGED_CHARS) length--;
  if (length > 0) return { start, end: start + length, text: found.slice(0, length), isQuoted: quoted !== null };
}

/** The value with whatever part of it was too long to be judged. */
export function whole(text: string, { start, end, isQuoted }: Value): Span {
  if (isQuoted || end - start < JUDGED_CHARS - 4) return { start, end };
  REST.lastIndex = end;
  return { start, end: end + REST.exec(text)![0].length };
}

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

const REFERENCE =
  /^(?:\\?\$(?:[{(]|\d$|[A-Z_][A-Z\d_]*(?![a-z\d])|[A-Za-z_]+(?![\w!@#$%]))|[#%@]?\{|%(?:\w+%|[sdv]$|\()|<\D|\[[A-Za-z ._-]{2}|\(|\*\*|[…•?=|]|--?[a-z][a-z-]*(?:-\d{1,3})?$|\.{3}|![A-Za-z]+$)/;
const LOCATION =
  /^(?:[a-z][a-z+]{1,15}:\/\/|arn:|[~.]{1,2}\/|@?\/(?:[a-z.]+|Users)(?:\/|$)|[A-Z]:\\|[\w./-]+\.(?:pem|key|json|txt|ya?ml|env|md|[jt]sx?|py|go|rs|sh)(?::\d+)?$|[a-z_-]+(?:\/[a-z_-]*)+$)/;
const VARIABLE_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+$/;
const BLANK =
  /^(?:your|changeme|change[-_]?(?:it|this)|replace[-_]?(?:me|with)|example|placeholder|x{3}|(.)\1*$)|x{6}|[-_]x{3,}$|^[a-z_-]+[-_]$|[-_]here$|(?:\.{3}|…|\*{3})$/i;
/** What images and manuals set by default, and the types and constants of code. */
const STOCK = new RegExp(
  `^${anyOf(`postgres(?:ql)? mysql mariadb redis mongo rabbitmq minio(?:admin)? root admin guest user ollama lm-studio
    (?:my|the|new|old)?[-_]?(?:pass(?:w(?:or)?d|phrase)?|pwd?|secret|token|(?:api[-_]?)?key) mysecretpassword value foo bar
    true false yes no on off null nil none undefined empty unset required optional hidden masked redacted todo tbd
    str string text varchar u?int8array bytes int number bool(?:ean)? any object unknown include omit same-origin inherit read write`)}$`,
  "i",
);
const MADE_UP =
  /^(?:[a-z]+[-_])?(?:test(?:ing)?|dummy|fake|mock|dev|local|sample|unused|not)(?:[-_]?(?:pass(?:word)?|secret|token|key)|(?:[-_][a-z]+){0,5})$/i;

/** False for what stands in for a secret, says where it is, or is known to everyone. */
export const isLiteral = (value: string): boolean =>
  value.length >= 3 && ![REFERENCE, STOCK, BLANK, LOCATION, VARIABLE_NAME, MADE_UP].some((kind) => kind.test(value));

const TERM = new RegExp(
  `^${anyOf(String.raw`[hrep]s\d{3} (?:sha|md|aes|rsa|utf|base|crc|hmac|rfc|iso|u?int|[uif])-?\d{1,4}(?:url)? argon2(?:id)? pbkdf2
    ed25519 oauth2? x\.?509 (?:uuid)?v\d[\d.]* 1password s3 k8s 2fa e2e i18n auth0 \d+(?:-\d+)?\+? \d[\d.]*(?:[kmgsh%d]|ms|min|[km]b)`)}(?:[-/][a-z][a-z\\d-]*)?$`,
  "i",
);
const CODE =
  /^[&*!]?[A-Za-z_$][\w$]{0,30}(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]{0,40})*(?:[([<](?:$|[A-Za-z_$([{)\]]+(?:$|[\s.,()[\]<>]))|(?:[?!]?\.|::|->)[A-Za-z_]{2,40}!?$)/;

/** A call, a type or a property, such as `getToken()` or `config.db.password`. */
export const isCode = (value: string): boolean => CODE.test(value);

/** Has digits, signs or capitals where no word, identifier or technical term has them. */
export const isOpaque = (value: string): boolean =>
  value.length >= 6 &&
  /\d|[!@#$%^&*+~][^.]|[a-z][!@#$%]$|[a-z][A-Z]{1,2}[a-z]?[A-Z][a-z]?[A-Z][a-z]|[a-z]{20}/.test(value) &&
  !/\s|^[a-z\d]+(?:-[a-z]+)*-[a-z]{2,}ed$/i.test(value) &&
  !TERM.test(value) &&
  !isCode(value);

/** As long and as mixed as a generated key. */
export const isGenerated = (value: string): boolean =>
  /^[\w+/=.%~:|-]{16,}$/.test(value) &&
  (/(?:\d[A-Za-z]+){2}|(?:[a-z][A-Z]+[a-z]?[A-Z][a-z\d]*){2}|[a-f\d]{12}/.test(value) ||
    (/[A-Za-z\d]{20}/.test(value) && /\d/.test(value))) &&
  !isCode(value);

const COMMON_WORD = new RegExp(
  `^${anyOf(`a an the this that it its is are was be in to of for
    from with via by at as or and if not now only too also still never always here there what where which same other your my our
    must should can will do does use see ask enter set reset sent kept lost shown known given taken written stolen forgotten broken
    wrong right correct incorrect valid invalid fine ok okay good bad weak strong long short blank secure insecure safe unsafe private
    public random unique different new old stale gone ready default auto prompt stdin env file field input plain plaintext cleartext
    bcrypt scrypt hash password passwords secret secrets token tokens key keys flag option argument instead login mandatory necessary
    confidential temporary present absent enough simple easy hard identical again first erforderlich falsch incorrecta incorreta obligatoire requis`)}$`,
  "i",
);

export const isCommonWord = (word: string): boolean => COMMON_WORD.test(word);

/** Could follow "the password is" in a sentence about passwords. */
export const isDescription = (word: string): boolean =>
  isCommonWord(word) ||
  TERM.test(word) ||
  /^[a-z-]{2,}(?:ed|ing|ly|[ai]ble|less|ive|ous|ory|tion|ment|ness|ful)$/i.test(word);
