// A printed .env file loses its values whatever their names. One variable set on its own is more often an instruction.
import { isGenerated, isLiteral, isOpaque, matchesOf } from "../secrets/values";
import { REDACTED } from "../secrets/redact";

/** What `cat -n`, grep, diff and `set -x` put before a line. */
const MARGIN = String.raw`(?:[\w./-]{1,80}:(?:\d{1,6}:)?)?[\t \d→|#+>-]{0,20}(?:export |declare -x )?`;
const LINE = new RegExp(
  String.raw`^(${MARGIN}(?:[A-Z_][A-Z\d_]{2,80} = |[A-Za-z_][\w.]{0,80}=))("[^"]{0,4000}"(?=[ \t\r]*$)|[^\s=].*)`,
  "gm",
);
const ONE_VALUE = /^(?:"[^"]*"|'[^']*'|\S*[^\s,;(\\])(?=\s*$| +#)/;
const SETTING =
  /^(?:\d{1,5}|true|false|on|off|test|development|production|debug|info|linux|darwin|windows|amd64|arm64)$/i;
const COMPUTED = /^"?\$[({A-Z]/;

const valueIn = (rest: string): string | undefined =>
  COMPUTED.test(rest) ? undefined : ONE_VALUE.exec(rest)?.[0].replace(/^["']|["']$/g, "");

const looksSecret = (value: string): boolean =>
  isLiteral(value) &&
  (isGenerated(value) || (isOpaque(value) && !/^[\d-]|[/:=]|\.\d|^[a-z\d]+(?:-[a-z\d]{1,10})+$/.test(value)));

export function redactEnvironment(text: string): string {
  if (!text.includes("=")) return text;
  const values = matchesOf(LINE, text).flatMap((line) => valueIn(line[2]!) ?? []);
  const isDump = values.length > 1 && !values.every((value) => SETTING.test(value));
  if (!isDump && !values.some(looksSecret)) return text;
  return text.replace(LINE, (line, name: string, rest: string) =>
    (isDump ? !COMPUTED.test(rest) : valueIn(rest)) ? name + REDACTED : line,
  );
}
