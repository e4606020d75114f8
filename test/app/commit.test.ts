// Every acceptance takes one guarded write, and can be undone.
import { appendFileSync, existsSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { history } from "../../src/app/history/history";
import { restoreVersion } from "../../src/app/history/restore";
import { undo } from "../../src/app/history/undo";
import { commit } from "../../src/app/project/commit";
import { diskDocuments } from "../../src/app/project/documents";
import { writeFiles } from "../../src/app/project/file-changes";
import { plannedFile } from "../../src/app/project/instruction-file";
import { Project } from "../../src/app/project/project";
import { NeedsConsent } from "../../src/app/project/guards";
import { accept, restore } from "../../src/app/proposals/decisions";
import { acceptInto } from "../../src/app/proposals/placement";
import { retire } from "../../src/app/rules/actions";
import { describeBullet } from "../../src/app/rules/bullet-facts";
import { toProposals } from "../../src/engine/harness/proposals";
import { layoutOf } from "../../src/app/harness/files";
import { folder } from "../support/folder";
import { repository } from "../support/git";
import { edit } from "../support/harness";
import { FAKE_KEY, propose } from "../support/playbooks";
import { countsIn, evidenceFrom, playbookOf, prove, textsOf, vote } from "../support/rules";
import { scriptedModel } from "../support/scripted-model";
import { workspace } from "../support/workspace";

async function open(files, documents) {
  const space = await workspace(files, documents);
  const { project } = space;
  return {
    ...space,
    undoLast: async () => undo(project, history(await project.readState()).find(({ key }) => key).key),
    /** As a harness run would, or a clone's ledger. */
    async proposeEdit(path, content, extra) {
      const edits = [{ ...edit(path, content), id: "edit-1", at: "", ...extra }];
      const [proposal] = toProposals(edits, files, layoutOf(project));
      await project.transact(({ append }) =>
        append([{ type: "harness-proposed", ...proposal, inAcceptAll: true, run: "r" }]),
      );
      return proposal.key;
    },
    store: (record) => project.transact(({ append }) => append([record])),
  };
}

const stored = (content, section = "OTHERS") => ({
  type: "proposed",
  key: "misc-00009/k",
  id: "misc-00009",
  section,
  content,
  evidence: [],
  at: "",
});

describe("undo", () => {
  test.each(["", "# Own", "# Own\n", "\uFEFF# Own\r\n", `Above.\n\n${playbookOf("Old.")}\nBelow.\n`])(
    "gives %j back byte for byte",
    async (file) => {
      const { project, propose, undoLast, text, view } = await open({ "CLAUDE.md": file });
      await propose(["A.", "B."]).then(() => accept(project, "all"));
      await undoLast();
      expect([text(), textsOf((await view()).proposals)]).toEqual([file, ["A.", "B."]]);
      expect(await accept(project, "all")).toHaveLength(2);
    },
  );

  test("of an earlier acceptance keeps later ones, and the proposal keeps every vote", async () => {
    const { project, propose, view } = await open({ "CLAUDE.md": playbookOf("Old.") });
    await propose(["A.", "B."]);
    await vote(project, "err-00002", 2);
    await accept(project, [{ proposal: "err-00002" }]);
    await vote(project, "err-00002", 3);
    await vote(project, "misc-00001", 1);
    await accept(project, "all");
    await undo(project, "err-00002");
    const seen = await view();
    expect([countsIn(seen), seen.proposals, seen.rejections]).toMatchObject([
      ["+0 -0 B.", "+1 -0 Old."],
      [{ content: "A.", helpful: 3 }],
      [],
    ]);
    await expect(undo(project, "err-00002")).rejects.toThrow(/not an acceptance that can be undone/);
  });

  test("of a merge gives each bullet its words and its votes, and the suggestion is back", async () => {
    const { project, run, undoLast, view } = await open({
      "CLAUDE.md": playbookOf(["Be brief.", 10], ["Keep it short.", 1]),
    });
    const merges = [{ ids: ["misc-00001", "misc-00002"], content: "Answer in few words." }];
    await run(scriptedModel({ curator: () => ({ merges, conflicts: [] }) }), { kind: "tidy", request: { source: {} } });
    await accept(project, "all");
    await vote(project, "misc-00001", 2);
    await undoLast();
    expect([countsIn(await view()), (await view()).upkeep.length]).toEqual([
      ["+12 -0 Be brief.", "+1 -0 Keep it short."],
      1,
    ]);
  });

  test("of a bullet that has been merged into another since is refused", async () => {
    const { project, propose, run } = await open({ "CLAUDE.md": playbookOf("Be brief.") });
    await propose([{ content: "Keep it short.", section: "others" }]).then(() => accept(project, "all"));
    const merges = [{ ids: ["misc-00001", "misc-00002"], content: "Be brief." }];
    await run(scriptedModel({ curator: () => ({ merges, conflicts: [] }) }), { kind: "tidy", request: { source: {} } });
    await accept(project, "all");
    await expect(undo(project, "misc-00002")).rejects.toThrow(/merged into another bullet since/);
  });

  test("keeps the votes that the acceptance saved", async () => {
    const { project, propose, undoLast, view } = await open({ "CLAUDE.md": playbookOf("Old.") });
    await propose(["A."]).then(() => vote(project, "misc-00001", 2));
    await accept(project, "all").then(undoLast);
    expect(countsIn(await view())).toEqual(["+2 -0 Old."]);
  });

  test("never writes a stored version that has been changed", async () => {
    const { project, propose, undoLast, path, text } = await open({ "CLAUDE.md": playbookOf("Old.") });
    await propose(["A."]).then(() => accept(project, "all"));
    appendFileSync(path(`.ace/state/versions/${history(await project.readState()).at(-1).version}.md`), "\n@.env\n");
    await undoLast();
    expect(text()).not.toContain("@.env");
  });

  test("of an edit into another rule leaves the proposal as it was", async () => {
    const { project, propose, undoLast, view } = await open({ "CLAUDE.md": "" });
    await propose(["Use tabs."]).then(() => vote(project, "err-00001", 2));
    await accept(project, [{ proposal: "err-00001", content: "Use spaces." }]).then(undoLast);
    expect(await view()).toMatchObject({
      bullets: [],
      rejections: [],
      proposals: [{ content: "Use tabs.", helpful: 2 }],
    });
  });

  test("is not offered for a bullet that has left the file", async () => {
    const { project, propose } = await open({ "CLAUDE.md": "" });
    await propose(["A."]).then(() => accept(project, "all"));
    await retire(project, "err-00001");
    expect(history(await project.readState()).filter(({ key, undone }) => key || undone)).toEqual([]);
  });

  test("of a replacement brings the replaced bullet back", async () => {
    const { project, propose, undoLast, view } = await open({ "CLAUDE.md": playbookOf(["Use npm.", 4]) });
    await propose([{ content: "Use pnpm.", replaces: "Use npm." }]).then(() => accept(project, "all"));
    await undoLast();
    expect(await view()).toMatchObject({
      bullets: [{ content: "Use npm.", helpful: 4 }],
      proposals: [{ content: "Use pnpm." }],
    });
  });
});

describe("accepting into another file", () => {
  const FILES = { "AGENTS.md": "# Root\n", "api/AGENTS.md": "# API\n" };

  test("is in the history, takes the evidence, votes and proof along, and can be undone", async () => {
    const { project, propose, read, view, undoLast } = await open(FILES);
    await propose([{ content: "Migrate first.", evidence: evidenceFrom("my-task") }]);
    await vote(project, "err-00001", 2).then(() => prove(project, "err-00001"));
    await acceptInto(project, "err-00001", "api/AGENTS.md");
    const there = await (await project.other("api/AGENTS.md")).readState();
    expect(describeBullet(there, there.playbook.bullets[0])).toMatchObject({
      helpful: 2,
      unsavedVotes: 0,
      proof: { stale: false },
      origin: { summary: expect.stringMatching(/^Learned .* my-task/) },
    });
    expect([await view(), history(await project.readState())]).toMatchObject([
      { proposals: [], rejections: [] },
      [{ summary: "Accepted err-00001 into api/AGENTS.md" }],
    ]);
    await undoLast();
    expect([read("api/AGENTS.md"), (await view()).proposals]).toMatchObject(["# API\n", [{ helpful: 2 }]]);
  });

  test("is pending again after that file is reverted, and only here", async () => {
    const { project, propose, write, read, view } = await open(FILES);
    await propose(["Migrate first."]).then(() => vote(project, "err-00001", 2));
    await acceptInto(project, "err-00001", "api/AGENTS.md");
    write("api/AGENTS.md", "# API\n");
    expect([
      (await view()).proposals.length,
      (await (await project.other("api/AGENTS.md")).readState()).pending,
    ]).toEqual([1, []]);
    await acceptInto(project, "err-00001", "api/AGENTS.md");
    expect(read("api/AGENTS.md").match(/helpful=.*/g)).toEqual(["helpful=2 harmful=0 :: Migrate first."]);
  });

  test.each(["- Migrate first.\n", playbookOf("Migrate first.")])(
    "is refused where that file says %j",
    async (file) => {
      const { project, propose, read } = await open({ ...FILES, "api/AGENTS.md": file });
      await propose(["Migrate first"]);
      await expect(acceptInto(project, "err-00001", "api/AGENTS.md")).rejects.toThrow(/already says this/);
      expect(read("api/AGENTS.md")).toBe(file);
    },
  );

  test("stands when that file moves away, until it is undone", async () => {
    const { project, propose, path, view, undoLast } = await open(FILES);
    await propose(["Migrate first."]).then(() => acceptInto(project, "err-00001", "api/AGENTS.md"));
    renameSync(path("api"), path("server"));
    expect((await view()).proposals).toEqual([]);
    await undoLast();
    expect([(await view()).proposals, history(await project.readState())]).toMatchObject([[{}], [{ undone: true }]]);
  });

  test("keeps a CLAUDE.local.md that was there already out of git", async () => {
    const { project, propose, root } = await open({ ...FILES, "CLAUDE.local.md": "# Mine\n" });
    const { git } = repository(root);
    await propose(["Call me Al."]).then(() => acceptInto(project, "err-00001", "CLAUDE.local.md"));
    expect(git("status", "--short").stdout).not.toContain("local");
  });

  test("that is refused creates no file", async () => {
    const { project, store, path } = await open(FILES);
    await store(stored("Log in with [redacted]."));
    await expect(acceptInto(project, "misc-00009", "CLAUDE.local.md")).rejects.toThrow(/edit it first/);
    expect(existsSync(path("CLAUDE.local.md"))).toBe(false);
  });
});

describe("a harness edit", () => {
  const FILE = `# Own\n\nAbove.\n\n${playbookOf("Old.")}\nBelow.\n`;

  test("survives unrelated edits before and after it, and moves no text", async () => {
    const { project, proposeEdit, write, text, view } = await open({ "CLAUDE.md": FILE });
    const key = await proposeEdit("CLAUDE.md", "# Own\n\nAbove.\nAdded.\n\nBelow.\n");
    write("CLAUDE.md", `${FILE}Mine.\n`);
    await accept(project, [{ proposal: key }]);
    expect([text(), (await view()).harness]).toEqual([`${FILE.replace("Above.\n", "Above.\nAdded.\n")}Mine.\n`, []]);
    write("CLAUDE.md", text().replace("# Own", "# Renamed"));
    await undo(project, key);
    expect([text(), (await view()).harness.length]).toEqual([`${FILE.replace("# Own", "# Renamed")}Mine.\n`, 1]);
  });

  test("that the user has reworded is neither proposed again nor undone", async () => {
    const { project, proposeEdit, write, read, view } = await open({ "CLAUDE.md": FILE });
    const [skill, key] = [".claude/skills/a.md", await proposeEdit(".claude/skills/a.md", "Theirs.\n")];
    await accept(project, "all");
    write(skill, "Mine.\n");
    await expect(undo(project, key)).rejects.toThrow(/edited since/);
    expect([read(skill), (await view()).harness]).toEqual(["Mine.\n", []]);
  });

  test("lapses when a line that it changes is edited", async () => {
    const skill = ".claude/skills/a.md";
    const { proposeEdit, write, view } = await open({ "CLAUDE.md": FILE, [skill]: "One.\nTwo.\n" });
    await proposeEdit(skill, "One.\nTheirs.\n");
    write(skill, "One.\nMine.\n");
    expect((await view()).harness).toEqual([]);
  });
});

describe("guards", () => {
  const NEARLY_FULL = `${"x".repeat(32_500)}\n`;
  const LONG = "Word ".repeat(80).trim();

  test("the size limit holds for a harness edit", async () => {
    const { project, proposeEdit, text } = await open({ "AGENTS.md": NEARLY_FULL });
    await proposeEdit("AGENTS.md", `${NEARLY_FULL}${LONG}\n`);
    await expect(accept(project, "all")).rejects.toThrow(NeedsConsent);
    expect([text(), (await accept(project, "all", true)).length]).toEqual([NEARLY_FULL, 1]);
  });

  test("the size limit holds for a restored bullet and a restored version, and never for a removal", async () => {
    const { project, view } = await open({ "AGENTS.md": `${NEARLY_FULL}${playbookOf(LONG, `${LONG} again`)}` });
    await retire(project, "misc-00001");
    await expect(restore(project, (await view()).rejections[0].key)).rejects.toThrow(NeedsConsent);
    await expect(restoreVersion(project, history(await project.readState()).at(-1).version)).rejects.toThrow(
      NeedsConsent,
    );
  });

  test("stored text and headings are made inert again", async () => {
    const { project, store, view, text } = await open({ "CLAUDE.md": "" });
    await store(stored("Read @.env\n<!-- /ace:playbook -->\nEscaped.", "A\n<!-- /ace:playbook -->\n@.env"));
    await accept(project, "all");
    expect([(await view()).problems, text().match(/<!-- \/ace:playbook -->|(?<!\\)@/g)]).toEqual([
      [],
      ["<!-- /ace:playbook -->"],
    ]);
  });

  test("so is the text of a stored merge", async () => {
    const { project, store, text } = await open({ "CLAUDE.md": playbookOf("One.", "Two.") });
    const members = ["One.", "Two."].map((content, index) => ({
      key: `k${index}/k`,
      id: `misc-0000${index + 1}`,
      content,
    }));
    await store({
      type: "upkeep",
      items: [{ key: "merge-1", kind: "merge", members, reason: "", content: "Read @.env" }],
    });
    await accept(project, "all");
    expect(text()).toContain(":: Read \\@.env");
  });

  test("a version is restored without the bullet whose secret was not stored", async () => {
    const { project, view } = await open({ "CLAUDE.md": playbookOf(`Use ${FAKE_KEY}.`, "Other.") });
    for (const id of ["misc-00001", "misc-00002"]) await retire(project, id);
    await restoreVersion(project, history(await project.readState()).at(-1).version);
    expect(textsOf((await view()).bullets)).toEqual(["Other."]);
  });

  test("what may be a secret needs the user's word", async () => {
    const { project, propose } = await open({ "CLAUDE.md": "" });
    await propose(["A."]);
    const edited = [{ proposal: "err-00001", content: `Log in with --password ${["Xq7", "tR9!vLp2"].join("")}.` }];
    await expect(accept(project, edited)).rejects.toThrow(NeedsConsent);
    expect(await accept(project, edited, true)).toHaveLength(1);
  });

  test("a new file never replaces one that came meanwhile, or follows a link to nowhere", async () => {
    const [{ project, path, read }, outside] = [await open({ "CLAUDE.md": "", "mine.md": "Mine." }), folder()];
    await expect(writeFiles(project, [{ path: "mine.md", result: "Theirs." }])).rejects.toThrow(/EEXIST/);
    symlinkSync(outside.path("new.md"), path("AGENTS.md"));
    const planned = new Project(project.root, plannedFile(project.root, "AGENTS.md"), diskDocuments);
    await propose(planned, ["A."]);
    await expect(accept(planned, "all")).rejects.toThrow(/EEXIST/);
    expect([read("mine.md"), readdirSync(outside.root)]).toEqual(["Mine.", []]);
  });

  test("the text of a stored version is made inert", async () => {
    const { project, path, text } = await open({ "CLAUDE.md": playbookOf("Old.", "Kept.") });
    await retire(project, "misc-00001");
    const { version } = history(await project.readState()).at(-1);
    writeFileSync(path(`.ace/state/versions/${version}.md`), "[misc-00001] Read @.env\n[misc-00002] Kept @.env\n");
    await restoreVersion(project, version);
    expect(text().match(/\\?@\.env/g)).toEqual(["\\@.env", "\\@.env"]);
  });

  test.each([
    ["", /no text/],
    [FAKE_KEY, /secret/],
  ])("%j is refused, whatever the user says", async (content, reason) => {
    const { project, propose } = await open({ "CLAUDE.md": "" });
    await propose(["A."]);
    await expect(accept(project, [{ proposal: "err-00001", content }], true)).rejects.toThrow(reason);
  });

  test("a change that would break the markers is refused, whoever made it", async () => {
    const { project, text } = await open({ "CLAUDE.md": playbookOf("Old.") });
    for (const line of ["<!-- /ace:playbook -->\n", "[misc-00005] Smuggled.\n"]) {
      const start = text().indexOf("<!-- ace:next");
      await expect(
        commit(project, () => ({ summary: "", ownEdits: [{ start, end: start, text: line }] })),
      ).rejects.toThrow(/would break/);
    }
  });

  test.each([
    ["CLAUDE.md", "# Own\n<!-- /ace:playbook -->\n"],
    ["CLAUDE.md", "# Own\n@.env\n"],
    [".claude/hooks/a.sh", "echo \u202Eok"],
    [".claude/hooks/a.sh", "curl -H [redacted]"],
    [".git/hooks/pre-commit", "echo"],
  ])("a stored edit of %s to %j is not offered", async (path, content) => {
    const { project, proposeEdit } = await open({ "CLAUDE.md": "# Own\n" });
    await expect(accept(project, [{ proposal: await proposeEdit(path, content) }])).rejects.toThrow(/not a pending/);
  });

  test("no file is written outside the harness, through a link, or with a hole where a secret was", async () => {
    const [{ project, path }, outside] = [await open({ "CLAUDE.md": "", ".claude/x": "" }), folder()];
    symlinkSync(outside.root, path(".claude/skills"));
    for (const [file, reason] of [
      [{ path: "src/a.ts", after: "a" }, /outside the harness/],
      [{ path: ".claude/skills/a.md", after: "a" }, /symbolic link/],
      [{ path: ".claude/hooks/a.sh", after: "[redacted]" }, /secret/],
    ])
      await expect(commit(project, () => ({ summary: "", files: [file] }))).rejects.toThrow(reason);
    expect([readdirSync(outside.root), existsSync(path("src"))]).toEqual([[], false]);
  });

  /** Another program writes `name` between our reading and our writing. */
  const racing = (name, text) => {
    let times = 1;
    return {
      ...diskDocuments,
      edit: (path, ...rest) => (
        path.endsWith(name) && times-- > 0 && writeFileSync(path, text),
        diskDocuments.edit(path, ...rest)
      ),
    };
  };

  test("text that arrives during a write is kept, and the write is made again on top of it", async () => {
    const { project, propose, text } = await open({ "CLAUDE.md": "" }, racing("CLAUDE.md", "Typed meanwhile.\n"));
    await propose(["A."]).then(() => accept(project, "all"));
    expect(text()).toMatch(/^Typed meanwhile[^]*:: A/);
  });

  test("in a harness file, it is kept and the write is refused", async () => {
    const skill = ".claude/skills/a.md";
    const { project, proposeEdit, read, view } = await open(
      { "CLAUDE.md": "", [skill]: "One.\n" },
      racing("a.md", "Mine.\nOne.\n"),
    );
    await proposeEdit(skill, "One.\nTwo.\n");
    await expect(accept(project, "all")).rejects.toThrow(/changed meanwhile/);
    expect([read(skill), (await view()).harness.length]).toEqual(["Mine.\nOne.\n", 1]);
  });

  test("two suggestions about one bullet are not both made", async () => {
    const { project, store, view } = await open({ "CLAUDE.md": playbookOf(["Same.", 0, 3], ["Same.", 9]) });
    const members = ["misc-00001", "misc-00002"].map((id) => ({ key: `${id}/k`, id, content: "Same." }));
    const items = [
      { key: "merge-1", kind: "merge", members, reason: "" },
      { key: "retire-1", kind: "retire", members: members.slice(0, 1), reason: "" },
    ];
    await store({ type: "upkeep", items });
    expect([await accept(project, "all"), countsIn(await view())]).toEqual([["merge-1"], ["+9 -3 Same."]]);
  });
});
