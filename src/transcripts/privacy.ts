// Transcripts are redacted harder than other text, since losing a harmless token costs nothing there.
import { REDACTED, redactSecrets } from "../playbook/secrets";

const ENVIRONMENT_LINE = /^([\t \d→]*(?:export )?[A-Z][A-Z\d_]+=)(?:"[^"\n]*"|'[^'\n]*'|\S+)[ \t\r]*$/gm;
const RANDOM_TOKEN =
  /(?<![\w+])(?:[a-f\d]{32,}|(?=[\w+]{0,100}[A-Z])(?=[\w+]{0,100}[a-z])(?=(?:[A-Za-z_+]{0,100}\d){3})[\w+]{24,}=*)(?![\w+])/g;
const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+/gi;
const PHONE = /(?<![\w-])(?!\d{4}-\d\d-\d\d)\+?\(?\d(?:[ .()-]{0,2}\d){6,18}(?!\w)/g;
const SECRET_FILE = /(?<![\w])\.(?:env|npmrc|netrc|pypirc)\b|credentials|\bid_(?:rsa|ed25519)|\.pem\b|\bprintenv\b/i;

export const touchesSecrets = (action: string): boolean => SECRET_FILE.test(action);

export function redactPrivate(text: string, fromStrangers: boolean): string {
  const redacted = redactSecrets(text).replace(ENVIRONMENT_LINE, `$1${REDACTED}`).replace(RANDOM_TOKEN, REDACTED);
  return fromStrangers ? redacted.replace(EMAIL, "[email]").replace(PHONE, "[phone]") : redacted;
}
