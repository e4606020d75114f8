import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { checkFile } from "../../src/app/rules/check";
import { applyEdits } from "../../src/playbook/edit";
import { parsePlaybook } from "../../src/playbook/parse";
import { repairOf } from "../../src/playbook/repairs";
import { cli } from "../support/cli";
import { repository } from "../support/git";
import { region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const FILES = {
  "package.json": '{"scripts": {"test:unit": ""}}',
  "packages/api/package.json": '{"scripts": {"seed": ""}}',
  "packages/api/src/db.ts": "",
  "scripts/deploy.sh": "",
  "legacy/a.ts": "",
  "node_modules/.bin/tsc": "",
  ".gitignore": "secrets/",
};

async function staleIn(rule, withHistory = true) {
  const { project, root, path } = await workspace({ ...FILES, "CLAUDE.md": `- ${rule}\n` });
  const { commit } = withHistory ? repository(root) : { commit() {} };
  commit();
  for (const gone of ["scripts/deploy.sh", "legacy"]) rmSync(path(gone), { recursive: true });
  commit();
  return (await checkFile(project)).map(({ name }) => name);
}

test.each([
  ["Deploy with `scripts/deploy.sh --prod`.", ["scripts/deploy.sh"]],
  ["Deploy with scripts/deploy.sh.", ["scripts/deploy.sh"]],
  ["Helpers live in `legacy/`.", ["legacy/"]],
  ["提交前运行 `npm run lint`。", ["lint"]],
  ["Run `npm run test:unit` and `pnpm run seed`, and see `src/db.ts`.", []],
  ["Check types with `yarn run tsc`.", []],
  ["Do not call `scripts/deploy.sh`; there is no `npm run lint`.", []],
  ["Use `scripts/deploy.sh`. <!-- ace:keep -->", []],
  ["Plans go in `docs/plan.md`, keys in `secrets/a.json`, and `npm run test:*` covers `and/or`.", []],
])("%s has the stale names %j", async (rule, names) => {
  expect(await staleIn(rule)).toEqual(names);
});

test("without a history, a missing file is stale unless it looks like an example or an output", async () => {
  expect(await staleIn("Run `scripts/deploy.sh` on `dist/app.js` and `path/to/file.ts`.", false)).toEqual([
    "scripts/deploy.sh",
  ]);
});

test("check exits with 1 and gives each problem's line", async () => {
  const { root } = await workspace({
    "AGENTS.md": `${"文".repeat(11_000)}\n${region("[err-00001] A.", "[err-00001] B.")}`,
  });
  const { code, json } = await cli(root, ["check", "--token-budget", "5", "--json"]);
  expect([code, json.problems.map(({ kind, line }) => `${line} ${kind}`)]).toEqual([
    1,
    ["2 over-budget", "2 too-large", "4 duplicate-id"],
  ]);
  expect(await cli((await workspace({ "CLAUDE.md": region() })).root, ["check"])).toMatchObject({ code: 0 });
});

test.each([
  [region("err-00002 helpful=1 harmful=x :: B."), region("[err-00002] helpful=1 harmful=0 :: B.")],
  ["<!-- ace:playbook -->\n[err-00001] A.\n\nMine.\n", `${region("[err-00001] A.")}\nMine.\n`],
  ["Mine.\n<!-- /ace:playbook -->\n", "Mine.\n"],
  [region("[err-00001] A.") + region("[err-00002] B."), region("[err-00001] A.", "[err-00002] B.")],
])("%j is repaired", (broken, whole) => {
  const playbook = parsePlaybook(broken);
  expect(applyEdits(broken, repairOf(playbook, playbook.problems[0], 9).edits)).toBe(whole);
});
