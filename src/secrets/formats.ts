// Secrets that have a fixed place in a URL, a header or a file format.
import { isCommonWord, isGenerated, isLiteral, isOpaque, matchesOf, type Span } from "./values";

interface Format {
  /** Where the pattern is tried. One search for all the cues is several times faster than one for each pattern. */
  cue: string;
  /** Goes on from the end of the cue. Its one group is the secret. */
  pattern: RegExp;
  isSecret?: (value: string) => boolean;
}

const isValue = (value: string): boolean => isLiteral(value) && !isCommonWord(value);
const isCredential = (value: string): boolean => isLiteral(value) && (isOpaque(value) || isGenerated(value));
const isHeaderValue = (value: string): boolean =>
  isCredential(value) || (isValue(value) && /^[A-Za-z]{12,}$|=$/.test(value) && !/token|key|header/i.test(value));
const hasSecretCookie = (cookies: string): boolean =>
  cookies
    .split(/; ?/)
    .some((cookie) => !/^(?:max-age|expires|domain|path)=/i.test(cookie) && isCredential(cookie.replace(/^.*?=/, "")));

const FORMATS: Format[] = [
  { cue: "://", pattern: /[^\s:/"'`]{0,100}:(?!\d+[/?,])([^\s/"'`]{2,199}[^\s/"'`\\])\\?@/dy },
  { cue: "://", pattern: /([\w-]{20,200})(?::(?:x-oauth-basic)?)?@/dy, isSecret: isGenerated },
  { cue: String.raw`@tcp\(`, pattern: /(?<=\w:([^\s:]{3,100})@tcp\()/dy },
  {
    cue: String.raw`slack\.com/(?:services|workflows|triggers)/|/api/webhooks/|/webhookb2/`,
    pattern: /([\w/@-]{20,})/dy,
    isSecret: isOpaque,
  },
  { cue: ":aa", pattern: /(?<=\d{8}:(?=(AA[\w-]{30,}))AA)/dy },
  { cue: "sig=|signature=|code=", pattern: /(?<=[?&;-][a-z]{3,9}=)([\w%+/=.~-]{16,})/diy, isSecret: isGenerated },
  {
    cue: "authorization",
    pattern:
      /[\\"'\]]{0,5} ?[:=,] ?[\\"'`]{0,4}(?:(?:bearer|basic|token|bot|api-?key|negotiate|ntlm) {1,3})?([\w.~+/=:|!-]{5,}[\w+/=-])/diy,
    isSecret: isHeaderValue,
  },
  {
    cue: "bearer |basic ",
    pattern: /([\w.~+/-]{14,}[\w+/-]=*)/dy,
    isSecret: (value) => isLiteral(value) && (isGenerated(value) || /=$|\d{3}/.test(value)),
  },
  {
    cue: "cookie| -b ",
    pattern: /[\\"']{0,4} ?(?:[:=] ?)?[\\"']{0,4}([\w.-]{1,80}=[^\s"'`\\;]+(?:; ?[\w.-]{1,80}=[^\s"'`\\;]*){0,100})/dy,
    isSecret: hasSecretCookie,
  },
  {
    cue: "login",
    pattern: /(?<=(?:machine \S{1,100}|default)\s{1,20}login) \S{1,100}\s{1,20}password ([^\s"'`\\]+)/dy,
  },
  {
    cue: "the password",
    pattern: /(?<=[\s"'`]([^\s"'`]{6,100})["'`]? as the password)/dy,
    isSecret: isCredential,
  },
  { cue: "identified ", pattern: /(?:with \w{1,40} )?by \\?'([^\n'\\]{1,200})/diy },
  { cue: "requirepass|masterauth", pattern: / "?([^\s"'`\\]+)/dy },
  { cue: ":5432:", pattern: /[\w*-]{1,64}:[\w*-]{1,64}:([^\s"'`\\]+)/dy },
  {
    cue: "echo ",
    pattern: /(?:-n )?["']?([^\s"']{1,200})["']? ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,200}--password-stdin)/dy,
  },
  {
    cue: "auth ?= ?|basicauth|networkcredential|getconnection|login",
    pattern: /\((?:[^\s,]{1,200}, ?)?["'][^\n"']{1,80}["'], ?["']([^\n"']{1,200})["']\)/dy,
  },
  {
    cue: "login|log in|sign in|credentials|creds",
    pattern:
      /(?: with| as| is| are|:) [\w.@-]{2,60}(?: \/ |:|\/(?=[^\s/]{0,60}[!@#]))([^\s"'`\\/]{5,100}[^\s"'`\\/.,)])/dy,
    isSecret: isCredential,
  },
];

const CUE = new RegExp([...new Set(FORMATS.map(({ cue }) => cue))].join("|"), "gi");
const CUED = FORMATS.map((format) => ({ ...format, cue: new RegExp(`^(?:${format.cue})$`, "i") }));

export function secretsInFormats(text: string): Span[] {
  const spans: Span[] = [];
  const readUpTo: number[] = [];
  for (const { index, 0: found } of matchesOf(CUE, text)) {
    CUED.forEach(({ cue, pattern, isSecret = isValue }, format) => {
      if (!cue.test(found) || index < (readUpTo[format] ?? 0)) return;
      pattern.lastIndex = index + found.length;
      const match = pattern.exec(text);
      if (!match) return;
      const [start, end] = match.indices![1]!;
      readUpTo[format] = end;
      if (isSecret(match[1]!)) spans.push({ start, end });
    });
  }
  return spans;
}
