import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { describe, expect, test } from "vitest";
import { ownText, parsePlaybook } from "../../src/playbook/parse";
import { resolveSection } from "../../src/playbook/sections";
import { region } from "../support/playbooks";

const read = (text) =>
  parsePlaybook(text).bullets.map(
    ({ id, helpful, harmful, section, content }) => `${section}|${id}|${helpful}|${harmful}|${content}`,
  );

describe("reading is lenient", () => {
  test.each([
    ["a plain bullet", region("## OTHERS", "[misc-00001] helpful=4 harmful=1 :: A."), ["OTHERS|misc-00001|4|1|A."]],
    ["a leading dash", region("- [err-00001] helpful=1 harmful=0 :: A."), ["OTHERS|err-00001|1|0|A."]],
    [
      "missing counters",
      region("[g-00002] A.", "[vc-00003] :: B."),
      ["OTHERS|g-00002|0|0|A.", "OTHERS|vc-00003|0|0|B."],
    ],
    ["loose counters", region("[err-00001]  Helpful = 2, harmful=3  A."), ["OTHERS|err-00001|2|3|A."]],
    [
      "several lines",
      region("[err-00001] A:", "1) b", "", "   c", "", "A note."),
      ["OTHERS|err-00001|0|0|A:\n1) b\n\n   c"],
    ],
    [
      "a comment in a bullet's code",
      region("[code-00001] Run:", "```sh", "# quietly", "```"),
      ["OTHERS|code-00001|0|0|Run:\n```sh\n# quietly\n```"],
    ],
    ["the user's heading", region("### Deploying", "[misc-00001] A."), ["Deploying|misc-00001|0|0|A."]],
    [
      "FlashRSI's marker",
      "Own.\n<!-- flashrsi:ace-playbook -->\n## FORMULAS AND CALCULATIONS\n[calc-00001] A.",
      ["FORMULAS AND CALCULATIONS|calc-00001|0|0|A."],
    ],
    [
      "a bare playbook under a title",
      "# Mine\n\n## OTHERS\n[misc-00001] helpful=1 harmful=0 :: A.",
      ["OTHERS|misc-00001|1|0|A."],
    ],
    ["a bare playbook without counters", "## HARD RULES\n[shr-00001] A.\n", ["HARD RULES|shr-00001|0|0|A."]],
    [
      "another tool's paragraphs",
      "[g-00001] helpful=0 harmful=0 :: A.\n\nB.\n[g-00002] C.\n\nMine.",
      ["OTHERS|g-00001|0|0|A.\n\nB.", "OTHERS|g-00002|0|0|C."],
    ],
    [
      "a lone triple backtick",
      region("[code-00001] End with ``` always.", "```", "[code-00002] B."),
      ["OTHERS|code-00001|0|0|End with ``` always.\n```", "OTHERS|code-00002|0|0|B."],
    ],
    [
      "an ordinary list",
      "# Rules\nSee:\n- [adr-00012] Use Postgres\n- [x] done\n[rfc-09110](https://example.com)\n",
      [],
    ],
    ["a marker in a fence", `\`\`\`md\n${region("[err-00001] helpful=1 harmful=0 :: A.")}\`\`\`\n`, []],
  ])("%s", (_, text, expected) => {
    expect(read(text)).toEqual(expected);
    expect(read(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(expected);
    expect(parsePlaybook(text).problems).toEqual([]);
  });
});

test.each([
  ["no end", "<!-- ace:playbook -->\n[err-00001] A.\n", "broken-marker", [0]],
  ["no start", "Own.\n<!-- /ace:playbook -->\n", "broken-marker", [1]],
  ["two regions", region() + region(), "broken-marker", [2]],
  ["three bullets with one id", region("[err-00001] A.", "[err-00001] B.", "[err-00001] C."), "duplicate-id", [2, 3]],
  [
    "mangled counters",
    region("[err-00001] helpful=x harmful=0 :: A.", "err-00002 helpful=1 harmful=0 :: B."),
    "malformed-bullet",
    [1, 2],
  ],
])("%s is reported with its line", (_, text, kind, lines) => {
  expect(parsePlaybook(text).problems).toMatchObject(lines.map((line) => ({ kind, line })));
});

test("the user's text after a bare playbook stays theirs", () => {
  const playbook = parsePlaybook(
    "Intro.\n\n## OTHERS\n[misc-00001] helpful=0 harmful=0 :: A.\n\n## Output\nBe brief.\n",
  );
  expect(ownText(playbook)).toBe("Intro.\n\n## Output\nBe brief.\n");
});

test.each([
  ["problem_solving_heuristics", "PROBLEM-SOLVING HEURISTICS"],
  ["Strategies and Insights", "STRATEGIES & INSIGHTS"],
  ["formulas & calculations", "FORMULAS AND CALCULATIONS"],
  ["deploying", "Deploying"],
  ["nonsense", "OTHERS"],
])("the section %s is %s", (name, title) => {
  expect(resolveSection(name, ["Deploying", "FORMULAS AND CALCULATIONS"])).toBe(title);
});

test("a marker counts exactly when a CommonMark parser finds it outside code", () => {
  const line = fc.constantFrom(
    "```",
    "````",
    "~~~",
    "```js",
    "  ```",
    "- ```",
    "- item",
    "1. item",
    "   ```",
    "Text",
    "",
    "``` a ` b",
    "    ```",
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
      const text = `${lines.join("\n")}\n\n<!-- flashrsi:ace-playbook -->\n`;
      expect(parsePlaybook(text).region !== undefined).toBe(fromMarkdown(text).children.at(-1).type === "html");
    }),
  );
});
