// Passwords on command lines, where what a short flag means depends on the program.
import { isCommonWord, isLiteral, matchesOf, valueAt, whole, type Span } from "./values";

const USER = String.raw`(?:\\?["'])?[^\s:"']{0,80}`;

/** Programs, and what stands just before the password. With `^` it must be the first of their arguments. */
const PROGRAMS = Object.entries({
  curl: String.raw` (?:-[A-Za-z]{0,6}[uU] ?|--(?:proxy-)?user[ =])${USER}:`,
  "https?|xh": String.raw` (?:-a |--auth[ =])${USER}:`,
  "mysql(?:dump|admin|sh)?|mariadb(?:-dump)?|7za?|unrar": String.raw` -p(?!\d+:\d)`,
  sshpass: String.raw`^ -p ?`,
  "(?:docker|podman|registry|az|oc|cf) login|twine|cqlsh|mongo(?:sh|dump|restore|export|import)?": String.raw` -p[ =]?(?![ =]|\d+:\d)`,
  "(?:redis|valkey)-cli": String.raw` (?:-a|AUTH|auth) `,
  "sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|(?:un)?zip": String.raw` -P ?`,
  "ldap(?:search|add|modify|delete|whoami)|add-generic-password": String.raw` -w ?`,
  smbclient: String.raw` -U ?${USER}%`,
  htpasswd: String.raw`^ -\w{0,4}b\w{0,4} (?:\S{1,200} ){1,2}(?=\S+\s*$)`,
  "(?:wandb|vault) login": String.raw`^ (?=\S{20})`,
  "gh secret set": String.raw` (?:-b ?|--body[ =])`,
  openssl: String.raw` -k `,
  lftp: String.raw` -u [^\s,]{1,80},`,
  "net use": String.raw` /user:\S{1,80} (?!/)`,
  rabbitmqctl: String.raw` (?:add_user|change_password) \S{1,80} `,
  "ConvertTo-SecureString": String.raw`^ (?:-String )?(?=["'])`,
  keytool: String.raw` -(?:store|key)pass `,
}).map(([names, lead]) => ({ names, lead: new RegExp(lead, "g"), comesFirst: lead.startsWith("^") }));

const PROGRAM = new RegExp(String.raw`\b(?:${PROGRAMS.map(({ names }) => `(${names})`).join("|")})(?= )`, "g");
const COMMAND_END = /(?<!\\\r?)\n|`| \| |&&|; [\w-]+ |$/g;
const FIRST_ARGUMENTS_CHARS = 500;

function passwordsAfter(lead: RegExp, text: string, { start, end }: Span): Span[] {
  let readUpTo = start;
  return matchesOf(lead, text.slice(start, end)).flatMap(({ index, 0: before }) => {
    const value = start + index >= readUpTo && valueAt(text, start + index + before.length);
    if (!value || !isLiteral(value.text) || isCommonWord(value.text)) return [];
    const span = whole(text, value);
    readUpTo = span.end;
    return span;
  });
}

export function secretsInCommands(text: string): Span[] {
  // A program that is named again in the same command has had its arguments read.
  let command = { end: -1, read: [] as RegExp[] };
  return matchesOf(PROGRAM, text).flatMap((match) => {
    const start = match.index + match[0].length;
    if (start > command.end) {
      COMMAND_END.lastIndex = start;
      command = { end: COMMAND_END.exec(text)!.index, read: [] };
    }
    const { lead, comesFirst } = PROGRAMS[match.indexOf(match[0], 1) - 1]!;
    if (comesFirst)
      return passwordsAfter(lead, text, { start, end: Math.min(command.end, start + FIRST_ARGUMENTS_CHARS) });
    if (command.read.includes(lead)) return [];
    command.read.push(lead);
    return passwordsAfter(lead, text, { start, end: command.end });
  });
}
