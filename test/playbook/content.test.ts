import fc from "fast-check";
import { expect, test } from "vitest";
import { sameTextKey, toInertText } from "../../src/playbook/content";
import { closest } from "../../src/playbook/similarity";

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
      expect(text).not.toMatch(/\n|<!--|-->|\[err-00001\]|helpful=1 harmful=2|(?<!\S)@a|\\\\@a/);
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
