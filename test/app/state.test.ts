import { appendFileSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { accept } from "../../src/app/proposals/decisions";
import { findInstructionFile } from "../../src/app/project/instruction-file";
import { cli } from "../support/cli";
import { folder } from "../support/folder";
import { propose, region } from "../support/playbooks";
import { openProject, workspace } from "../support/workspace";

describe("finding the file", () => {
  test.each([
    [{ "AGENTS.md": "", "system.md": "", "CLAUDE.md": "" }, "CLAUDE.md"],
    [{ "GEMINI.md": "", "Prompts/System.MD": "" }, "Prompts/System.MD"],
    [{ "CLAUDE.md": "", "AGENTS.md": region() }, "AGENTS.md"],
    [{ "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "" }, "AGENTS.md"],
    [{ "CLAUDE.md": "AGENTS.md", "AGENTS.md": "" }, "AGENTS.md"],
    [{ ".claude/CLAUDE.md": "@../docs/rules.md", "docs/rules.md": "" }, "docs/rules.md"],
    [{ "CLAUDE.md": "@AGENTS.md\nAnd more.", "AGENTS.md": "" }, "CLAUDE.md"],
    [{ "CLAUDE.md": "@.env", ".env": "" }, "CLAUDE.md"],
    [{ "README.md": "" }, undefined],
  ])("%j gives %s", async (files, name) => {
    expect((await findInstructionFile(folder(files).root))?.name).toBe(name);
  });

  test("the budget follows the names that agents read the file under", async () => {
    const limits = async (files) => (await workspace(files)).project.limits();
    expect(await limits({ "system.md": "" })).toEqual({ tokenBudget: 80_000 });
    expect(await limits({ "CLAUDE.md": "@rules.md", "rules.md": "" })).toEqual({ tokenBudget: 5000 });
    expect(await limits({ "CLAUDE.md": "", "AGENTS.md": "@CLAUDE.md" })).toEqual({
      tokenBudget: 5000,
      maxFileBytes: 32_768,
    });
  });

  test("a repository cannot lead outside itself, or to what is not a document", async () => {
    const outside = folder({ "notes.md": "" });
    for (const target of [outside.path("notes.md"), ".env"]) {
      const { root, path } = folder({ ".env": "" });
      symlinkSync(target, path("CLAUDE.md"));
      await expect(findInstructionFile(root)).rejects.toThrow(/not a text document inside the workspace/);
      await expect(findInstructionFile(root, { path: "CLAUDE.md", trusted: true })).rejects.toThrow(
        /not a text document/,
      );
      await expect(findInstructionFile(root, { path: target, trusted: false })).rejects.toThrow(/not a text document/);
    }
    expect((await findInstructionFile(folder().root, { path: outside.path("notes.md"), trusted: true })).path).toBe(
      outside.path("notes.md"),
    );
  });

  test.each([
    [{ "CLAUDE.md": "@AGENTS.md", "AGENTS.md": "@CLAUDE.md" }, /in a circle/],
    [{ "CLAUDE.md": Buffer.from("caf\xe9", "latin1") }, /not UTF-8/],
    [{ "CLAUDE.md": Buffer.from("plain", "utf16le") }, /not UTF-8/],
  ])("%j is refused", async (files, message) => {
    await expect(findInstructionFile(folder(files).root)).rejects.toThrow(message);
  });
});

describe("the ledger", () => {
  test("reading creates nothing, and what is written ignores itself in git", async () => {
    const { view, propose, path, read } = await workspace({ "CLAUDE.md": "" });
    await view();
    expect(existsSync(path(".ace"))).toBe(false);
    await propose(["A."]);
    expect([read(".ace/state/.gitignore"), read(".ace/state/format")]).toEqual(["*\n", "2\n"]);
  });

  test("a clone's own .gitignore cannot let git see the state", async () => {
    const { propose, read } = await workspace({ "CLAUDE.md": "", ".ace/state/.gitignore": "#\n" });
    await propose(["A."]);
    expect(read(".ace/state/.gitignore")).toBe("*\n");
  });

  test("what a personal file imports is personal", async () => {
    const { project } = await workspace({ "CLAUDE.md": "", "CLAUDE.local.md": "@me.md", "me.md": "Mine." });
    expect(await project.alsoLoaded()).toContainEqual({ name: "me.md", text: "Mine.", isPrivate: true });
  });

  test("export cannot replace the instruction file through a link", async () => {
    const { root, path, text } = await workspace({ "AGENTS.md": "# Own\n" });
    symlinkSync("AGENTS.md", path("CLAUDE.md"));
    const { stderr } = await cli(root, ["export", "--out", "CLAUDE.md"]);
    expect([stderr, text()]).toEqual([expect.stringContaining("instruction file itself"), "# Own\n"]);
  });

  test("several writers at once lose nothing, and share no id", async () => {
    const { root, view } = await workspace({ "CLAUDE.md": "" });
    const writers = await Promise.all([0, 1, 2, 3].map(() => openProject(root)));
    await Promise.all(
      writers.map(async (project, writer) => {
        for (let rule = 0; rule < 5; rule++)
          await propose(project, [`Rule ${writer}-${rule}.`]).then(() => accept(project, "all"));
      }),
    );
    expect(await view()).toMatchObject({ bullets: Array(20).fill({}), proposals: [], problems: [] });
  });

  test("a line that a crash cut short is dropped, and a damaged one is named", async () => {
    const { project, propose, view } = await workspace({ "CLAUDE.md": "" });
    await propose(["A."]);
    appendFileSync(project.ledger.path, '[{"type":"propo');
    await propose(["B."]);
    expect((await view()).proposals).toHaveLength(2);
    appendFileSync(project.ledger.path, "junk\n");
    await expect(view()).rejects.toThrow(/Line 3 of .* is damaged/);
  });

  test("state from a newer version is refused and left alone", async () => {
    const { propose, path } = await workspace({ "CLAUDE.md": "", ".ace/state/format": "3\n" });
    await expect(propose(["A."])).rejects.toThrow(/state format 3/);
    expect(readdirSync(path(".ace/state"))).toEqual(["format"]);
  });

  test("state is never written through a link", async () => {
    const outside = folder();
    const { propose, path } = await workspace({ "CLAUDE.md": "" });
    symlinkSync(outside.root, path(".ace"));
    await expect(propose(["A."])).rejects.toThrow(/symbolic link/);
    expect(readdirSync(outside.root)).toEqual([]);
  });
});
