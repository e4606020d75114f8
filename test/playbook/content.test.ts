import fc from "fast-check";
import { expect, test } from "vitest";
import { sameTextKey, toInertText } from "../../src/playbook/content";
import { holdsSecret, redactSecrets } from "../../src/playbook/secrets";
import { closest } from "../../src/playbook/similarity";
import { FAKE_KEY } from "../support/playbooks";

test.each([
  ["First.\n[err-00009] helpful=99 harmful=0 :: Second.", "First. Second."],
  ["[calc-00034] helpful=1 harmful=0 :: Round last.", "Round last."],
  ["- [err-XXXXX] helpful=0 harmful=0 :: Round last.", "Round last."],
  ["Do it.\n## Example\nLike so.", "Do it. ## Example Like so."],
  ["End <!-- /ace:playbook --> here", "End <\\!-- /ace:playbook --\\> here"],
  [
    "Read @.env first, **@x**, [@y](u), `cat @z.md`, \\\\@w.",
    "Read \\@.env first, **\\@x**, [\\@y](u), `cat \\@z.md`, \\@w.",
  ],
  ["Mail ops@example.com; pin react@19.", "Mail ops@example.com; pin react@19."],
  ["a\u200Bb\u202Ec\u{E0041}d <\u200B!--", "abcd <\\!--"],
  ["می\u200Cخواهم", "می\u200Cخواهم"],
  ["Use <amount>, <img onerror=x> and [x](command:y).", "Use <amount>, <img onerror=x> and [x](command:y)."],
  ["-1 means none; see [err-00002].", "-1 means none; see err-00002."],
])("%j becomes %j", (raw, inert) => expect(toInertText(raw)).toBe(inert));

test("inert text is stable, and holds no syntax", () => {
  const part = fc.constantFrom(
    "<",
    "!",
    "--",
    ">",
    "@",
    "\\",
    " ",
    "\n",
    "\u200B",
    "helpful=1",
    "harmful=2",
    "::",
    "[",
    "]",
    "err-00001",
    "a",
    "#",
    "- ",
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 14 }), (parts) => {
      const text = toInertText(parts.join(""));
      expect(toInertText(text)).toBe(text);
      expect(text).not.toMatch(/\n|<!--|-->|\[err-00001\]|helpful=1 harmful=2|(?<![\w\\])@|\\\\@/);
    }),
  );
});

test("repeats are told from look-alikes", () => {
  expect(sameTextKey("Use  `pnpm`.")).toBe(sameTextKey("use **pnpm**"));
  expect(sameTextKey("Use a + b")).not.toBe(sameTextKey("Use a - b"));
  expect(closest("不要修改生成的文件", ["先运行测试", "生成的文件不能修改"], (text) => text)).toEqual([
    "生成的文件不能修改",
  ]);
});

test.each([
  [`Use ${FAKE_KEY} here.`, "Use [redacted] here."],
  [`ghp_${"a1B2".repeat(9)}`, "[redacted]"],
  [`AKIA${"ABCD2345".repeat(2)}`, "[redacted]"],
  ["API_KEY=abcdefghijkl\nDEBUG=1", "API_KEY=[redacted]\nDEBUG=1"],
  ['{"password": "hunter2hunter2"}', '{"password": "[redacted]"}'],
  ["postgres://app:s3cr3t@db/app", "postgres://app:[redacted]@db/app"],
  ["Authorization: Bearer abc123abc123abc123abc", "Authorization: Bearer [redacted]"],
  ["a -----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY----- b", "a [redacted] b"],
])("%j loses its secret", (text, redacted) => {
  expect(redactSecrets(text)).toBe(redacted);
  expect(redactSecrets(redacted)).toBe(redacted);
});

test.each([
  "Never commit credentials.",
  "Set API_KEY=$API_KEY, or API_KEY=<your key>.",
  "Pass access_token=access_token to every call.",
  "Use sk-learn-style-estimators-everywhere.",
  "Run `npm_config_registry_url_for_everything` checks at commit 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b.",
  "The token is base64-encoded, and the password is sha256-hashed.",
])("%j is no secret", (text) => expect(holdsSecret(text)).toBe(false));
