// What the real claude CLI imports, against what is escaped.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { toInertBlock, toInertText } from "../../src/playbook/content";
import { anthropicEndpoint, claudeEnvironment, installAgent } from "../support/agent-clis";
import { awkwardText } from "../support/bullet-texts";
import { folder } from "../support/folder";

let claude;
beforeAll(() => void (claude = installAgent("claude")), 900_000);

/** The texts that pull in `x.md`, as a bullet with or without a leading dash. Each gets a rule file of its own. */
async function importing(texts) {
  const files = texts.flatMap((text, index) => [
    [`.claude/rules/x${index}.txt`, `IMPORTED ${index}.`],
    ...["", "- "].map((lead) => [
      `.claude/rules/${index}-${lead.length}.md`,
      `${lead}[a-00001] helpful=0 harmful=0 :: ${text.replaceAll("x.md", `x${index}.txt`)}\n`,
    ]),
  ]);
  let prompt = "";
  const server = await anthropicEndpoint((text) => ((prompt += text), "Done."));
  const env = { HOME: folder().root, ...claudeEnvironment(server.origin) };
  const running = promisify(execFile)(claude, ["-p", "Hello"], { cwd: folder(Object.fromEntries(files)).root, env });
  running.child.stdin.end();
  await running;
  return texts.filter((_, index) => prompt.includes(`IMPORTED ${index}.`));
}

test("a text gets a backslash exactly where the CLI would import", async () => {
  const texts = [
    ...["See @x.md", "See @./x.md", "**@x.md**", "_@x.md_", "[@x.md](u)", "`cat @x.md now`", "`a`@x.md", "<b>@x.md"],
    ...["a\\.@x.md", "a \\\\@x.md", "*a*@x.md", "[a](u)@x.md", "a `b `@x.md `c`", '<a b="`"> `c `@x.md `d`'],
    ...["`@x.md`", "`@./x.md` or `@x.md y`", "``@x.md``", "a@x.md", "(@x.md )", '"@x.md "', "a/@x.md", "a:@x.md"],
    ...["\\@x.md", "a，@x.md", "Use <n> of `@x.md`", "So:\n```\n@x.md\n```", "So:\n  ```\n  cat @x.md\n  ```"],
    ...["So:\n  ```\n@x.md\n  ```", "So:\n<div>\n```\n\n@x.md\n```", "a ~~@x.md b~~"],
  ];
  const escaped = texts.filter((text) => toInertBlock(text) !== text);
  expect(await importing(texts)).toEqual(escaped);
  expect(await importing(escaped.map(toInertBlock))).toEqual([]);
});

test("no inert text imports", { timeout: 300_000 }, async () => {
  const texts = fc.sample(awkwardText);
  expect((await importing(texts)).length).toBeGreaterThan(texts.length / 20);
  expect(await importing(texts.flatMap((text) => [toInertText(text), toInertBlock(text)]))).toEqual([]);
});
