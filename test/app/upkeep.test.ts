import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { accept, reject, restore } from "../../src/app/proposals/decisions";
import { castVote, retire } from "../../src/app/rules/actions";
import { evidenceReport } from "../../src/app/rules/evidence-report";
import { convertToBullets, exportText, importPlaybook } from "../../src/app/sharing/exchange";
import { history } from "../../src/app/history/history";
import { restoreVersion } from "../../src/app/history/restore";
import { acceptInto, suggestPlace } from "../../src/app/proposals/placement";
import { buildReport, callsOf } from "../../src/app/runs/report";
import { fileAtVersion } from "../../src/app/history/versions";
import { git } from "../../src/git/git";
import { region } from "../support/playbooks";
import { repeat, ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { scratchHome } from "../support/transcripts";
import { workspace } from "../support/workspace";

/** Each rule is `text` or `[text, helpful, harmful]`. */
const playbook = (...rules) =>
  region(
    "## OTHERS",
    ...rules
      .map((rule) => [rule].flat())
      .map(
        ([text, helpful = 0, harmful = 0], index) =>
          `[misc-${String(index + 1).padStart(5, "0")}] helpful=${helpful} harmful=${harmful} :: ${text}`,
      ),
  );
const summary = ({ bullets }) =>
  bullets
    .toSorted((a, b) => a.line - b.line)
    .map(({ id, helpful, harmful, content }) => `${Number(id.slice(-5))} +${helpful} -${harmful} ${content}`);
const ids = (...numbers) =>
  numbers.map((number) => (typeof number === "string" ? number : `misc-${String(number).padStart(5, "0")}`));

async function tidied(file, reply, settings = {}, others = {}) {
  const space = await workspace({ "CLAUDE.md": file, ...others });
  const model = Object.assign(scriptedModel({ curator: () => ({ merges: [], conflicts: [], ...reply }) }), {
    embed: settings.embed,
  });
  const tidy = () =>
    space.run(model, { kind: "tidy", request: { source: reply ? {} : { model: "none" } }, ...settings });
  return { ...space, model, tidy, end: await tidy(), upkeep: (await space.view()).upkeep };
}

describe("tidy", () => {
  test("exact repeats need no model, and a merge sums the counts as they are by then", async () => {
    const { project, model, view, text, write } = await tidied(
      playbook(["先运行测试。", 2, 1], "Other.", ["先运行测试", 3]),
    );
    write("CLAUDE.md", text().replace("helpful=3", "helpful=4"));
    await castVote(project, "misc-00003", "helpful");
    await accept(project, "all");
    expect([model.requests, summary(await view())]).toEqual([[], ["1 +7 -1 先运行测试。", "2 +0 -0 Other."]]);
  });

  test("a playbook that fits takes one call, and a merge can be undone", async () => {
    const file = playbook(["Run `make` first.", 1], ["Start with `make`.", 2], ["Start with `make`.", 4]);
    const { project, model, view, write } = await tidied(file, {
      merges: [{ ids: ids(1, 2), content: "Always run `make` first." }],
    });
    await accept(project, "all");
    expect([model.requests.length, summary(await view())]).toEqual([1, ["1 +7 -0 Always run `make` first."]]);
    expect(evidenceReport(await project.readState(), "misc-00001")).toContain("took in misc-00002");
    write("CLAUDE.md", file);
    expect((await view()).upkeep).toHaveLength(1);
  });

  test.each([
    ["drops a detail", { merges: [{ ids: ids(1, 2), content: "Wait." }] }],
    ["takes in the user's own rule", { merges: [{ ids: ids(1, "own-00001"), content: "Wait 30 s." }] }],
    ["names an unknown id", { merges: [{ ids: ids(1, 9), content: "Wait 30 s." }] }],
  ])("a merge that %s is not offered", async (_, reply) => {
    expect((await tidied(`- Be patient.\n\n${playbook("Wait 30 s.", "Wait a while.")}`, reply)).upkeep).toEqual([]);
  });

  test.each([
    ["Use `npm`.", "Use `pnpm`.", 0],
    ["Retry 3 times.", "Retry 30 times.", 0],
    ["Stop after 500ms.", "Stop soon.", 0],
    ["Use Node 18. Always.", "Always use Node.", 0],
    ["Wait 2.5s, then run `make -j4`.", "Run `make -j4` after 2.5 s.", 1],
    ["Do: 1. build 2. test", "Build, then test.", 1],
  ])("%j merged into %j gives %d suggestions", async (rule, content, count) => {
    expect((await tidied(playbook(rule, "Other."), { merges: [{ ids: ids(1, 2), content }] })).upkeep).toHaveLength(
      count,
    );
  });

  test("a run with no model keeps what a model found", async () => {
    const { run, view, upkeep, model } = await tidied(playbook("Be brief.", "Be short."), {
      merges: [{ ids: ids(1, 2), content: "Be brief." }],
    });
    await run(model, { kind: "tidy", request: { source: { model: "none" } } });
    expect([upkeep.length, (await view()).upkeep]).toEqual([1, upkeep]);
  });

  test("no bullet is retired for a size that the user's own text passes", async () => {
    const { run, view } = await workspace({ "AGENTS.md": `${"x".repeat(34_000)}\n${playbook(["Good.", 50])}` });
    await run(scriptedModel(), { kind: "tidy", request: { source: { model: "none" } } });
    expect((await view()).upkeep).toEqual([]);
  });

  test("a conflict is a choice, and is never merged", async () => {
    const reply = {
      merges: [{ ids: ids(1, 2), content: "Use npm or pnpm." }],
      conflicts: [
        { ids: ids(1, 2), reason: "Two tools." },
        { ids: ids(3, "own-00001"), reason: "Tabs." },
      ],
    };
    const { project, upkeep, view } = await tidied(
      `- Use spaces.\n\n${playbook("Use npm.", "Use pnpm.", "Use tabs.")}`,
      reply,
    );
    expect(upkeep).toMatchObject([{ kind: "conflict" }, { kind: "conflict", content: "Use spaces." }]);
    expect(await accept(project, "all")).toEqual([]);
    await expect(accept(project, [{ proposal: upkeep[0].key }])).rejects.toThrow(/misc-00001 or misc-00002/);
    await accept(project, [
      { proposal: upkeep[0].key, keep: "misc-00002" },
      { proposal: upkeep[1].key, keep: "own" },
    ]);
    expect(summary(await view())).toEqual(["2 +0 -0 Use pnpm."]);
  });

  test("bullets that harm or repeat the user's text are offered for retirement, and come back whole", async () => {
    const file = `@docs/more.md\n\n- Be brief.\n\n${playbook(["Bad.", 1, 2], ["Unproven.", 0, 1], "Be brief", "Lint first.")}`;
    const { project, upkeep, view, tidy } = await tidied(file, undefined, {}, { "docs/more.md": "Lint first." });
    expect(upkeep.map(({ reason }) => reason)).toEqual([
      "It has 2 harmful votes against 1 helpful.",
      "Your own text already says this.",
      "docs/more.md already says this.",
    ]);
    await reject(project, [upkeep[1].key], "");
    await tidy();
    await accept(project, "all");
    await restore(project, (await view()).rejections.find(({ content }) => content === "Bad.").key);
    expect(summary(await view())).toEqual(["2 +0 -1 Unproven.", "3 +0 -0 Be brief", "1 +1 -2 Bad."]);
  });

  test("over budget, the least useful for their size go until it fits", async () => {
    const { project, view } = await tidied(
      playbook(["Short.", 1], [`Long ${"x".repeat(200)}`, 1], [`Proven ${"y".repeat(200)}`, 30]),
      undefined,
      { tokenBudget: 100 },
    );
    await accept(project, "all");
    const after = await view();
    expect([after.bullets.map(({ id }) => id), after.tokens <= 100]).toEqual([ids(3, 1), true]);
  });

  test("a suggestion lapses when one of its bullets is edited", async () => {
    const { view, write, text } = await tidied(playbook("Same.", "Same."));
    write("CLAUDE.md", text().replace("Same.", "Changed."));
    expect((await view()).upkeep).toEqual([]);
  });

  const large = playbook(
    "提交之前必须运行全部单元测试",
    ...Array.from({ length: 40 }, (_, n) => `Alpha${n} beta${n} gamma${n}.`),
    "提交前请运行全部单元测试",
  );
  const shown = ({ requests }) => requests.at(-1).user.match(/misc-\d+/g);

  test("a large playbook is shortlisted by word overlap, in Chinese too", async () => {
    expect(shown((await tidied(large, {}, { maxEvidenceChars: 500 })).model)).toEqual(ids(1, 42));
  });

  test("or by embeddings, each of which is fetched once", async () => {
    const embedded = [];
    const vectorOf = (text) =>
      Float32Array.from({ length: 50 }, (_, at) =>
        Number(
          at === Math.max(5, Number(/\d+/.exec(text)?.[0] ?? 40 + (text.length % 9))) ||
            (at === 0 && /Alpha[0-3] /.test(text))
            ? 1
            : 0,
        ),
      );
    const embed = { model: "m", vectors: async (texts) => (embedded.push(...texts), texts.map(vectorOf)) };
    const { model, tidy, end } = await tidied(large, {}, { maxEvidenceChars: 500, embed });
    await tidy();
    expect([end.message, shown(model), embedded.length]).toEqual([
      expect.stringContaining("by embeddings"),
      ids(2, 3, 4, 5, 6, 7),
      42,
    ]);
  });

  test("and by words again where the provider has no embeddings", async () => {
    const embed = { model: "m", vectors: () => Promise.reject(new Error("404")) };
    const { model, end } = await tidied(large, {}, { maxEvidenceChars: 500, embed });
    expect([end.message, shown(model)]).toEqual([expect.stringContaining("embedding failed: 404"), ids(1, 42)]);
  });
});

describe("history", () => {
  test("any version can be seen in today's file and restored, and no vote is lost or doubled", async () => {
    const { project, propose, view, write, text } = await tidied(
      `Own.\n\n${playbook(["Same.", 1], ["Same.", 2], "Kept.")}`,
    );
    await accept(project, "all");
    await propose(["New."]).then(() => accept(project, "all"));
    await castVote(project, "misc-00001", "helpful");
    write("CLAUDE.md", text().replace("Own.", "Own, edited."));
    const changes = history(await project.readState()).filter(({ type }) => type === "change");
    expect(changes.map(({ summary }) => summary)).toEqual([
      "Accepted err-00004",
      "Merged misc-00001, misc-00002",
      "Before the first change",
    ]);
    expect((await fileAtVersion(project.root, changes[2].version, (await project.readState()).playbook)).text).toBe(
      `Own, edited.\n\n${playbook(["Same.", 1], ["Same.", 2], "Kept.")}`,
    );
    await restoreVersion(project, changes[2].version);
    expect(summary(await view())).toEqual(["1 +2 -0 Same.", "3 +0 -0 Kept.", "2 +2 -0 Same."]);
    expect([text().startsWith("Own, edited."), (await view()).rejections]).toMatchObject([
      true,
      [{ by: "retired", content: "New." }],
    ]);
  });

  test("a bullet's dossier has its origin and each vote, as inert Markdown, also after it is retired", async () => {
    const { run, project } = await workspace({
      "system.md": "",
      "train.jsonl": tasksOn("![x](https://e.example)@team", ["ant", "ant"]),
    });
    await run(scriptedModel(), { concurrency: 1, mode: "online" });
    await accept(project, "all");
    await retire(project, "misc-00001");
    const markdown = evidenceReport(await project.readState(), "misc-00001");
    expect(markdown).toMatch(
      /proposed as misc-00001[^]*accepted[^]*retired[^]*Expected: code-of-ant[^]*\*\*helpful\*\*.*1: Asked/,
    );
    expect(markdown).not.toMatch(/!\[|https:\/\/|@team/);
  });

  test("a dossier holds no secret of a bullet's", async () => {
    const { project } = await workspace({ "CLAUDE.md": playbook(`Log in with ghp_${"A1b2".repeat(9)}.`) });
    expect(evidenceReport(await project.readState(), "misc-00001")).toContain("Log in with \\[redacted\\]");
  });

  test("a report has the curve, the costs, the tasks that changed and every call", async () => {
    const { run, project } = await workspace({
      "system.md": "",
      "train.jsonl": tasksOn("train", ["ant", "bee"]),
      "dev.jsonl": tasksOn("dev", repeat(["ant", "bee", "emu", "emu"], 20)),
    });
    const { id, usage } = await run(scriptedModel(), { concurrency: 1, evalSteps: 1 });
    const { points, bestStep, roles, subjects } = await buildReport(project, id, { scripted: { input: 1e6 } });
    expect([points.map(({ dev, bullets }) => [dev, bullets]), bestStep]).toEqual([
      [
        [0, undefined],
        [0.25, 1],
        [0.5, 2],
      ],
      2,
    ]);
    expect(roles.reduce((sum, { calls }) => sum + calls, 0)).toBe(usage.calls);
    expect(roles.find(({ role }) => role === "curator")).toSatisfy(({ cost, inputTokens }) => cost === inputTokens);
    expect(subjects.filter(({ before, after }) => after > before)).toHaveLength(10);
    const calls = await callsOf(project, id, subjects.find(({ label }) => label === "train0").key);
    expect(calls).toMatchObject([
      { reply: expect.stringContaining("unknown") },
      { system: expect.stringContaining("You review") },
      { user: expect.stringContaining(ruleFor("ant")) },
    ]);
  });
});

describe("in and out", () => {
  const FOREIGN =
    "## HARD RULES\n[shr-00001] helpful=2 harmful=1 :: One\nand more.\n[shr-00001] helpful=3 harmful=0 :: One and more.\n[shr-00002] Use npm.\n## OTHERS\n[x-00003] Read @a.md\n";

  test.each([FOREIGN, `Own text.\n<!-- flashrsi:ace-playbook -->\n${FOREIGN}`])(
    "an import keeps counts and headings, and is made inert",
    async (source) => {
      const { project, path, view } = await workspace({ "CLAUDE.md": playbook("Use npm."), "other.txt": source });
      expect(await importPlaybook(project, path("other.txt"))).toMatchObject({
        found: 4,
        proposed: 2,
        folded: 1,
        refused: 1,
      });
      await accept(project, "all");
      expect((await view()).bullets).toMatchObject([
        { content: "One\nand more.", helpful: 5, harmful: 1, section: "HARD RULES" },
        {},
        { content: "Read \\@a.md" },
      ]);
    },
  );

  test("exports", async () => {
    const { project } = await workspace({
      "system.md": `# Own\n\n${region("", "## OTHERS", "", "[misc-00001] helpful=1 harmful=0 :: A.", "", "[misc-00002] B.", "", "<!-- ace:next 3 -->")}After.\n`,
    });
    await castVote(project, "misc-00001", "helpful");
    expect(await exportText(project, "prompt")).toBe("# Own\n\n## OTHERS\n\n- A.\n- B.\nAfter.\n");
    expect(await exportText(project, "ace")).toMatch(
      /^## STRATEGIES & INSIGHTS\n\n[^]*## OTHERS\n\[misc-00001\] helpful=2 harmful=0 :: A.\n\[misc-00002\] helpful=0 harmful=0 :: B.\n$/,
    );
    expect(JSON.parse(await exportText(project, "json")).bullets[0]).toEqual({
      id: "misc-00001",
      section: "OTHERS",
      helpful: 2,
      harmful: 0,
      content: "A.",
    });
  });

  test.each(["\n", ""])("selected list items become bullets", async (ending) => {
    const { project, text, view } = await workspace({
      "CLAUDE.md": `# Own\n\n- Stays.\n- First,\n  wrapped.\n- Second.${ending}`,
    });
    await convertToBullets(project, 4, 5);
    expect([text().split("<!--")[0].trimEnd(), summary(await view())]).toEqual([
      "# Own\n\n- Stays.",
      ["1 +0 -0 First, wrapped.", "2 +0 -0 Second."],
    ]);
  });

  test("a whole list leaves its heading and one blank line behind", async () => {
    const { project, text } = await workspace({ "CLAUDE.md": "Own\n===\n\n- A.\n- B.\n\nStays.\n" });
    await convertToBullets(project, 0, 4);
    expect(text()).toMatch(/^Own\n===\n\nStays.\n\n<!--/);
  });
});

describe("where a rule goes", () => {
  const MONOREPO = {
    "AGENTS.md": "# Root\n",
    "packages/AGENTS.md": "",
    "packages/api/AGENTS.md": "# API\n",
    "packages/web/a.ts": "",
  };

  test.each([
    ["Run packages/api/migrate.sh after editing packages/api/db/.", "packages/api/AGENTS.md"],
    ["Keep packages/api/x.ts in step with packages/web/a.ts.", "packages/AGENTS.md"],
    ["Prefer read/write locks.", undefined],
  ])("%s suggests %s", async (rule, place) => {
    const { project, propose } = await workspace(MONOREPO);
    await propose([rule]);
    expect(await suggestPlace(project, (await project.readState()).pending[0])).toBe(place);
  });

  test("a proposal goes to a nested file, and is not proposed again", async () => {
    const { project, propose, read, view } = await workspace(MONOREPO);
    await propose(["Migrate first."]);
    await acceptInto(project, "err-00001", "packages/api/AGENTS.md");
    await propose(["Migrate first."]);
    expect([read("AGENTS.md"), read("packages/api/AGENTS.md"), (await view()).proposals]).toEqual([
      "# Root\n",
      expect.stringContaining(":: Migrate first."),
      [],
    ]);
  });

  test("a new CLAUDE.local.md imports the AGENTS.md that it would hide, and stays out of git", async () => {
    const { project, propose, read, root } = await workspace(MONOREPO);
    await git(root, ["init"]);
    await propose(["Call me terse."]);
    await acceptInto(project, "err-00001", "CLAUDE.local.md");
    expect(read("CLAUDE.local.md")).toMatch(/^@AGENTS\.md$[^]*:: Call me terse/m);
    expect(await git(root, ["status", "--short"])).not.toContain("local");
  });

  test("a personal rule never follows CLAUDE.local.md into the team's file", async () => {
    const { project, propose, read, path } = await workspace({ ...MONOREPO, "CLAUDE.local.md": "@AGENTS.md\n" });
    await propose(["Call me terse.", "Call me Al."]);
    await acceptInto(project, "err-00001", "./CLAUDE.local.md");
    expect(read("CLAUDE.local.md")).toMatch(/^@AGENTS\.md$[^]*:: Call me terse/m);
    rmSync(path("CLAUDE.local.md"));
    symlinkSync("AGENTS.md", path("CLAUDE.local.md"));
    await expect(acceptInto(project, "err-00002", "CLAUDE.local.md")).rejects.toThrow(/symbolic link/);
    expect(read("AGENTS.md")).toBe("# Root\n");
  });

  test("repeats are checked against all that the agent loads, and private files are not sent", async () => {
    const home = scratchHome();
    mkdirSync(`${home}/.claude`);
    writeFileSync(`${home}/.claude/CLAUDE.md`, "- Personal.");
    const files = {
      "CLAUDE.md": "See @docs/a.md",
      "docs/a.md": "@b.md",
      "docs/b.md": "- Deep.",
      ".claude/rules/r.md": "Ruled.",
      "CLAUDE.local.md": "Local.",
      "train.jsonl": tasksOn("t", ["ant"]),
    };
    const { propose, run } = await workspace(files);
    expect(
      (await propose(["Deep.", "Ruled.", "Local.", "Personal."])).map(({ reason }) => reason.split(" ")[0]),
    ).toEqual(["docs/b.md", ".claude/rules/r.md", "CLAUDE.local.md", "~/.claude/CLAUDE.md"]);
    const model = scriptedModel();
    await run(model);
    expect(model.requests.at(-1).system.match(/Deep\.|Ruled\.|Local\.|Personal\./g)).toEqual(["Deep.", "Ruled."]);
  });
});
