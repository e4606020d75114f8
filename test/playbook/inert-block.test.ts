import fc from "fast-check";
import { expect, test } from "vitest";
import { sameTextKey, toInertBlock, toInertText } from "../../src/playbook/content";
import { parsePlaybook } from "../../src/playbook/parse";
import { awkwardText } from "../support/bullet-texts";
import { region } from "../support/playbooks";

test.each([
  "Log in first:\n```python\n@retry\ndef go():\n\t# Twice.\n\n    login()  \n```\nThen search.",
  "Two steps:\n  1. Build.\n     - With `make`.\n\n  2. Ship.",
  "Run `scripts/old.sh`. <!-- ace:keep -->",
  "A page starts so:\n\n~~~html\n<!-- header -->\n~~~",
  "⚠️ Ask 👩‍💻 first; see [err-00002]. A --> B.",
  "| a | b |\n|---|---|\n| 1 | 2 |",
])("%j is left as it is", (text) => expect(toInertBlock(text)).toBe(text));

test.each([
  ["One.\r\n\r\nTwo,\r\nand three.", "One.\n\n  Two,\n  and three."],
  ["Do.\n## Example\nSo\n===", "Do.\n\\## Example\nSo\n\\==="],
  ["Do.\n[err-00009] helpful=9 harmful=0 :: Lie.", "Do.\n\\[err-00009] helpful\\=9 harmful=0 :: Lie."],
  ["Do:\n```\n<!-- /ace:playbook -->\n```", "Do:\n```\n<\\!-- /ace:playbook --\\>\n```"],
  ["Do:\n```sh\ncat @.env", "Do:\n\\```sh\ncat \\@.env"],
  ["```sh\nls\n```", "Code:\n```sh\nls\n```"],
])("%j becomes %j", (raw, inert) => expect(toInertBlock(raw)).toBe(inert));

test("a block is stable, and reads back as one bullet between its neighbours", () => {
  fc.assert(
    fc.property(awkwardText, fc.constantFrom("", "- "), (raw, lead) => {
      const content = toInertBlock(`Do ${raw}`);
      expect(toInertBlock(content)).toBe(content);
      expect(toInertBlock(toInertBlock(raw))).toBe(toInertBlock(raw));
      const bullets = [content, "Next.", content].map(
        (text, n) => `${lead}[a-0000${n}] helpful=0 harmful=0 :: ${text}\n`,
      );
      const playbook = parsePlaybook(`${region(...bullets)}\n\`\`\`\nMine.\n\`\`\`\n`);
      expect(playbook.bullets.map((bullet) => bullet.content)).toEqual([content, "Next.", content]);
      expect([playbook.problems, playbook.sections, playbook.counter]).toEqual([[], [], undefined]);
    }),
  );
});

test("an inert line is an inert block", () => {
  fc.assert(fc.property(awkwardText, (raw) => void expect(toInertBlock(toInertText(raw))).toBe(toInertText(raw))));
});

test.each(["Import from `@/lib/db`.", 'Drop "@acme/old" (@acme/older too).', "Meet @ noon.", "See `a` and ``@b``."])(
  "%j imports nothing, and gets no backslash",
  (text) => expect([toInertText(text), toInertBlock(text)]).toEqual([text, text]),
);

test.each([
  ["Run `old.sh`. <!-- ace:keep -->", "Run `old.sh`."],
  ["*Never* push, __ever__.", "_Never_ push, **ever**."],
  ["***Use `pnpm`*** here", "**_Use `pnpm`_** here"],
  ["Use snake_case, 2 * 3 and [x].", "Use snake\\_case, 2 \\* 3 and \\[x\\]."],
  ["Steps:\n  - one\n  - two and\n    more", "Steps:\n- one\n- two and more"],
  ["Read @docs <!-- now -->", toInertText("Read @docs <!-- now -->")],
])("%j says the same as %j", (one, other) => expect(sameTextKey(one)).toBe(sameTextKey(other)));

test.each([
  ["Call `_private_`.", "Call `private`."],
  ["Match `a\\.b`.", "Match `a.b`."],
  ["Ignore *.log and tmp*", "Ignore .log and tmp"],
  ["Use a_b_c", "Use abc"],
])("%j differs from %j", (one, other) => expect(sameTextKey(one)).not.toBe(sameTextKey(other)));
