// Runs on every stored record and inside admission, so it is synchronous, and nothing in the text can switch it off.

export const REDACTED = "[redacted]";

const TOKEN_SHAPES = [
  String.raw`(?:sk|rk)[-_](?=[\w-]{0,200}\d)[\w-]{20,}`,
  String.raw`(?:sk|rk)_(?:live|test)_\w{16,}`,
  String.raw`sk-(?:ant-|proj-|or-)?[A-Za-z0-9]{32,}`,
  String.raw`(?:gh[pousr]|github_pat|npm|hf|gsk|dop_v1|shpat|whsec)_(?=\w{0,200}[A-Z0-9])\w*[A-Za-z0-9]{20,}\w*`,
  String.raw`(?:glpat|xai|pypi)-[\w-]{20,}`,
  String.raw`xox[abposr]-[\w-]{10,}`,
  String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
  String.raw`AIza[\w-]{35}`,
  String.raw`SG\.[\w-]{16,}\.[\w-]{16,}`,
  String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`,
];

const TOKEN = new RegExp(String.raw`(?<![\w-])(?:${TOKEN_SHAPES.join("|")})`, "g");
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,50}-----|$)/g;
const WEBHOOK = /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)([\w/-]{20,})/g;
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,100}:)([^\s/@]{3,200})(?=\\?@)/g;
const AUTHORIZATION = /\b((?:Bearer|Basic) )((?=[\w.~+/-]{0,200}[\d=])[\w.~+/-]{16,}=*)/g;

const SECRET_NAME = String.raw`(?:api[_-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|token|passw(?:or)?d|passphrase|credentials?)`;
const VALUE = String.raw`[^\s"'\x60,;()\\]`;
const ASSIGNMENT = new RegExp(
  String.raw`(${SECRET_NAME}(?:\\?["'])?[ \t]{0,3}(?:[:=]|\bis\b)[ \t]{0,3}(?:\\?["'\x60])?)((?=${VALUE}{0,200}\d)${VALUE}{6,})`,
  "gi",
);
const ENVIRONMENT_LINE = new RegExp(
  String.raw`((?:_KEY|SECRET|TOKEN|PASSWORD|PASSWD|_PASS|_PWD)=(?:\\?["'])?)(${VALUE}{6,})`,
  "g",
);
const PLACEHOLDER =
  /^(?:[$<{%[*]|\.{3}|x{4}|base\d\d|sha-?\d|utf-?\d|your|changeme|example|placeholder|password$|pass$|(?:process\.env|os\.environ|secrets|env)\b)/i;

const keepName = (whole: string, name: string, value: string): string =>
  PLACEHOLDER.test(value) ? whole : name + REDACTED;

export function redactSecrets(text: string): string {
  return [WEBHOOK, URL_PASSWORD, AUTHORIZATION, ASSIGNMENT, ENVIRONMENT_LINE].reduce(
    (result, pattern) => result.replace(pattern, keepName),
    text.replace(PRIVATE_KEY, REDACTED).replace(TOKEN, REDACTED),
  );
}

/** True also when the secret has already been redacted: a rule with a hole in it is of no use. */
export const holdsSecret = (text: string): boolean => redactSecrets(text).includes(REDACTED);
