// Transcripts are redacted harder than other text, since losing a harmless token costs little there.
import { redactSecrets } from "../secrets/redact";
import { redactEnvironment } from "./environment-dump";
import { redactPersonalData } from "./personal-data";
import { redactRandomStrings } from "./random-strings";

const SECRET_SOURCES = [
  String.raw`(?<!process|import\.meta)\.(?:env(?:rc)?|npmrc|netrc|pypirc|pgpass|my\.cnf|htpasswd|dev\.vars)\b`,
  String.raw`credentials|\bsecrets?\.(?:ya?ml|json|toml)\b|\bauth\.json|\.docker/config|\.kube/config|/run/secrets/|/environ\b`,
  String.raw`\bid_(?:rsa|dsa|ecdsa|ed25519)|\.(?:pem|p12|pfx|tfvars|tfstate)\b`,
  String.raw`\bprintenv\b|(?:^|[\s;&|(])(?:env|export -p) ?(?:$|[|;&>])`,
  String.raw`\bauth (?:token|print-)|\bget[ -]secret|\bvault (?:kv get|read)|\bop read|\bfind-generic-password`,
];
const SECRET_SOURCE = new RegExp(SECRET_SOURCES.join("|"), "i");

export const touchesSecrets = (action: string): boolean => SECRET_SOURCE.test(action);

export function redactPrivate(text: string, fromStrangers: boolean): string {
  const redacted = redactEnvironment(redactSecrets(text));
  return redactRandomStrings(fromStrangers ? redactPersonalData(redacted) : redacted);
}
