import { chmodSync, existsSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { accept } from "../../src/app/proposals/decisions";
import { castVote, fixDuplicateIds, retire, saveCounts } from "../../src/app/rules/actions";
import { createLearningStore } from "../../src/app/runs/learning-store";
import { readReview } from "../../src/app/proposals/views";
import { proposalDetails } from "../../src/app/proposals/details";
import { diskDocuments } from "../../src/app/project/documents";
import { noteFileChange } from "../../src/app/project/commit";
import { NeedsConsent } from "../../src/app/project/guards";
import { applyEdits } from "../../src/playbook/edit";
import { bulletKey } from "../../src/playbook/keys";
import { folder } from "../support/folder";
import { FAKE_KEY, propose, region } from "../support/playbooks";
import { scriptedModel, tasksOn } from "../support/scripted-model";
import { openProject, workspace } from "../support/workspace";

const FILE = `# Own\n\n${region("", "## COMMON MISTAKES TO AVOID", "", "[err-00001] helpful=2 harmful=0 :: Use npm to install.", "")}`;
const NPM = bulletKey({ id: "err-00001", content: "Use npm to install." });
const voteFor = (project, bullet, source = "task") =>
  createLearningStore(project, "test").vote([{ bullet, source, label: source, tag: "helpful" }]);
const counts = (items) => items.map(({ id, helpful, content }) => `${id} ${helpful} ${content}`);

/** An editor in which the user has typed and not saved. */
function unsavedEditor() {
  const editor = {
    text: undefined,
    read: async (path) => ({ ...(await diskDocuments.read(path)), ...(editor.text && { text: editor.text }) }),
    edit: async (path, base, edits) =>
      editor.text ? Boolean((editor.text = applyEdits(base, edits))) : diskDocuments.edit(path, base, edits),
  };
  return editor;
}

describe("the file", () => {
  test("CRLF, a BOM and the mode survive two updates", async () => {
    const own = "\uFEFF# Own\r\n\r\nText.\r\n";
    const { project, propose, text, path } = await workspace({ "CLAUDE.md": own });
    chmodSync(path("CLAUDE.md"), 0o640);
    for (const rule of ["A.", "B."]) await propose([rule]).then(() => accept(project, "all"));
    expect(text().startsWith(own)).toBe(true);
    expect(text().match(/<!-- ace:playbook|(?<!\r)\n|:: [AB]/g)).toEqual(["<!-- ace:playbook", ":: A", ":: B"]);
    expect(statSync(path("CLAUDE.md")).mode & 0o777).toBe(0o640);
  });

  test("a file whose lines end in CR alone is read, and stays so", async () => {
    const saved = `# Own\n\n${region("## OTHERS", "[misc-00001] helpful=1 harmful=0 :: A.")}`.replaceAll("\n", "\r");
    const { project, propose, text } = await workspace({ "CLAUDE.md": saved });
    await propose(["B."]).then(() => accept(project, "all"));
    expect(text().match(/<!-- ace:playbook|\n|\d\] .*/g)).toEqual([
      "<!-- ace:playbook",
      "2] helpful=0 harmful=0 :: B.",
      "1] helpful=1 harmful=0 :: A.",
    ]);
  });

  test("a link survives, and the real file is written once", async () => {
    const { root, path, read } = folder({ "AGENTS.md": "# Own\n" });
    symlinkSync("AGENTS.md", path("CLAUDE.md"));
    const project = await openProject(root);
    await propose(project, ["A."]).then(() => accept(project, "all"));
    expect(lstatSync(path("CLAUDE.md")).isSymbolicLink()).toBe(true);
    expect(read("AGENTS.md").match(/:: A/g)).toHaveLength(1);
  });

  test("no CLAUDE.md appears beside an AGENTS.md, whose limit is counted in bytes before the write", async () => {
    const { project, propose, path, text, write } = await workspace({ "AGENTS.md": "# Own\n" });
    await propose(["规则".repeat(170), "说明".repeat(170)]);
    const own = "文".repeat((31 * 1024) / 3);
    write("AGENTS.md", own);
    await expect(accept(project, "all")).rejects.toThrow(NeedsConsent);
    expect(text()).toBe(own);
    expect(await propose(["More."], project.limits())).toMatchObject([
      { kind: "refuse", reason: expect.stringContaining("32768 bytes") },
    ]);
    expect(await accept(project, "all", true)).toHaveLength(2);
    expect(existsSync(path("CLAUDE.md"))).toBe(false);
  });

  test("an empty update writes nothing", async () => {
    const { project, path } = await workspace({ "CLAUDE.md": FILE });
    const before = statSync(path("CLAUDE.md")).ino;
    expect([await accept(project, "all"), await saveCounts(project)]).toEqual([[], false]);
    expect(statSync(path("CLAUDE.md")).ino).toBe(before);
  });

  test("learning works in a bare playbook with a title", async () => {
    const { run, project, view } = await workspace({
      "system.md": "# Title\n\n## OTHERS\n[misc-00007] helpful=0 harmful=0 :: A.\n",
      "train.jsonl": tasksOn("t", ["ant"]),
    });
    await run(scriptedModel());
    await accept(project, "all");
    expect((await view()).bullets.map(({ id }) => id)).toEqual(["misc-00007", "misc-00008"]);
  });
});

describe("ids", () => {
  test("a deleted id does not come back, here or in a fresh clone, and neither does its bullet", async () => {
    const here = await workspace({ "CLAUDE.md": region("[calc-00040] A.") });
    await here.propose([{ content: "B.", section: "formulas and calculations" }]);
    expect(await accept(here.project, "all")).toEqual(["calc-00041"]);
    here.write("CLAUDE.md", here.text().replace(/\[calc-00041\].*/, ""));
    for (const { propose, view } of [here, await workspace({ "CLAUDE.md": here.text() })]) {
      await propose(["C."]);
      expect((await view()).proposals).toMatchObject([{ id: "err-00042" }]);
    }
  });

  test("a pull that brings a proposal's id leaves both, with their own votes", async () => {
    const { project, propose, write, view } = await workspace({ "CLAUDE.md": FILE });
    await propose(["Mine."]);
    const [{ key }] = (await view()).proposals;
    await voteFor(project, key);
    write("CLAUDE.md", FILE.replace("install.", "install.\n\n[err-00002] helpful=7 harmful=0 :: Theirs."));
    expect(await accept(project, [{ proposal: "err-00002" }])).toEqual(["err-00003"]);
    expect(counts((await view()).bullets)).toEqual([
      "err-00002 7 Theirs.",
      "err-00001 2 Use npm to install.",
      "err-00003 1 Mine.",
    ]);
    await voteFor(project, (await createLearningStore(project, "test").draftPlaybook()).find("err-00003").key);
    expect((await view()).unsavedVotes).toBe(0);
  });

  test("duplicates can be given new ids, and keep their votes", async () => {
    const { project, view } = await workspace({
      "CLAUDE.md": region("[err-00001] A.", "[err-00001] B.", "[err-00001] C."),
    });
    await castVote(project, bulletKey({ id: "err-00001", content: "C." }), "helpful");
    await fixDuplicateIds(project);
    const { bullets, problems } = await view();
    expect([counts(bullets), problems]).toEqual([["err-00003 1 C.", "err-00001 0 A.", "err-00002 0 B."], []]);
  });
});

describe("accepting", () => {
  test("votes are added to whatever the counters say by then, once", async () => {
    const { project, write, text, view } = await workspace({ "CLAUDE.md": FILE });
    await voteFor(project, NPM);
    write("CLAUDE.md", FILE.replace("helpful=2", "helpful=10"));
    await saveCounts(project);
    await saveCounts(project);
    expect(text()).toBe(FILE.replace("helpful=2", "helpful=11"));
    expect(await view()).toMatchObject({ unsavedVotes: 0, bullets: [{ helpful: 11 }] });
  });

  test("undo makes proposals pending and votes unsaved, and redo takes them back", async () => {
    const { project, propose, write, text, view } = await workspace({ "CLAUDE.md": FILE });
    await propose(["A.", "B."]);
    await voteFor(project, NPM);
    await accept(project, [{ proposal: "err-00003", content: "B, edited." }]);
    const afterFirst = text();
    await accept(project, "all");
    for (const [version, pending, unsavedVotes] of [
      [afterFirst, 1, 0],
      [FILE, 2, 1],
      [afterFirst, 1, 0],
    ]) {
      write("CLAUDE.md", version);
      const seen = await view();
      expect([seen.proposals.length, seen.unsavedVotes, seen.bullets[0].helpful]).toEqual([pending, unsavedVotes, 3]);
    }
  });

  test("an undo still counts after the playbook is edited by hand", async () => {
    const { project, propose, write, view } = await workspace({ "CLAUDE.md": FILE });
    await propose(["A."]).then(() => accept(project, "all"));
    write("CLAUDE.md", FILE);
    await noteFileChange(project, await project.readState());
    write("CLAUDE.md", FILE.replace("npm", "pnpm"));
    expect((await view()).proposals).toHaveLength(1);
  });

  test("text typed during a run survives, and an acceptance that is never saved is pending again", async () => {
    const editor = unsavedEditor();
    const { project, run, view, text } = await workspace(
      { "CLAUDE.md": FILE, "train.jsonl": tasksOn("t", ["ant", "bee"]) },
      editor,
    );
    await run(
      scriptedModel({
        curator: (_, usual) => ((editor.text = `Typed.\n${FILE.replace("install.", "install, always.")}`), usual()),
      }),
    );
    for (const { id } of (await view()).proposals) await accept(project, [{ proposal: id }]);
    expect(editor.text).toMatch(/^Typed[^]*always[^]*For \w+, say[^]*For \w+, say/);
    expect([text(), await view()]).toMatchObject([FILE, { proposals: [], unsavedEdits: true }]);
    editor.text = undefined;
    expect((await view()).proposals).toHaveLength(2);
  });

  test("an edit is made inert, and one with a secret is refused", async () => {
    const { project, propose, text } = await workspace({ "CLAUDE.md": FILE });
    await propose(["A."]);
    await expect(accept(project, [{ proposal: "err-00002", content: FAKE_KEY }])).rejects.toThrow(/secret/);
    await accept(project, [{ proposal: "err-00002", content: "Read\n@notes.md" }]);
    expect(text()).toContain(":: Read \\@notes.md\n");
  });

  test("one unknown id accepts nothing", async () => {
    const { project, propose, text } = await workspace({ "CLAUDE.md": FILE });
    await propose(["A."]);
    await expect(accept(project, [{ proposal: "err-00002" }, { proposal: "err-00099" }])).rejects.toThrow(
      /err-00099 is not a pending proposal/,
    );
    expect(text()).toBe(FILE);
  });

  test("a proposal shows its nearest bullet and its diff", async () => {
    const { project, propose } = await workspace({ "CLAUDE.md": FILE });
    await propose(["Use pnpm to install."]);
    const review = await readReview(project);
    const { similar, diff } = proposalDetails(review, review.proposals[0].key);
    expect(similar.id).toBe("err-00001");
    expect(diff).toContainEqual({ kind: "added", text: "[err-00002] helpful=0 harmful=0 :: Use pnpm to install." });
  });

  test("retiring removes only the chosen bullet", async () => {
    const { project, text } = await workspace({ "CLAUDE.md": FILE });
    await retire(project, NPM);
    expect(text()).toBe(`# Own\n\n${region("", "<!-- ace:next 2 -->")}`);
  });
});
