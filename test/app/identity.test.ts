// Votes, proofs and decisions through what people do to the file.
import { appendFileSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { history } from "../../src/app/history/history";
import { restoreVersion } from "../../src/app/history/restore";
import { noteFileChange } from "../../src/app/project/commit";
import { accept, reject, restore } from "../../src/app/proposals/decisions";
import { retire, saveCounts } from "../../src/app/rules/actions";
import { countsIn, playbookOf, prove, textsOf, vote } from "../support/rules";
import { scriptedModel } from "../support/scripted-model";
import { openProject, workspace } from "../support/workspace";

async function open(file, others) {
  const space = await workspace({ "CLAUDE.md": file, ...others });
  return {
    ...space,
    edit: (from, to) => space.write("CLAUDE.md", space.text().replace(from, to)),
    tidy: (settings) =>
      space.run(scriptedModel(), { kind: "tidy", request: { source: { model: "none" } }, ...settings }),
  };
}

test.each([
  ["a typo is fixed", "teh", "the", true],
  ["it is marked to be kept", "commit.", "commit. <!-- ace:keep -->", false],
  ["a formatter runs", "*tests* before", "_tests_\nbefore", false],
  ["it is renumbered", "misc-00001", "err-00007", false],
])("unsaved votes and the proof stay when %s", async (_, from, to, stale) => {
  const { project, edit, view } = await open(playbookOf(["Run teh *tests* before you commit.", 1]));
  await vote(project, "misc-00001", 2);
  await prove(project, "misc-00001");
  edit(from, to);
  expect(await view()).toMatchObject({ unsavedVotes: 2, bullets: [{ helpful: 3, proof: { stale } }] });
});

test("a changed command makes a new rule, and changing it back brings the old one", async () => {
  const { project, edit, view } = await open(playbookOf("Install with `npm ci`."));
  await vote(project, "misc-00001", 2);
  await prove(project, "misc-00001");
  edit("npm ci", "npm i");
  expect((await view()).bullets).toMatchObject([{ helpful: 0, proof: undefined }]);
  edit("npm i", "npm ci");
  expect((await view()).bullets).toMatchObject([{ helpful: 2, proof: { stale: false } }]);
});

test.each([
  ["Always push to main, in small steps.", 2],
  ["Never push to main.", 0],
])("a proposal that is accepted as %j has %d votes", async (content, helpful) => {
  const { project, propose, view } = await open("");
  await propose(["Push to main."]);
  await vote(project, "err-00001", 2);
  await accept(project, [{ proposal: "err-00001", content }]);
  expect(await view()).toMatchObject({ bullets: [{ content, helpful }], proposals: [], rejections: [] });
});

test("an edit may not repeat a bullet", async () => {
  const { project, propose } = await open(playbookOf("Be brief."));
  await propose(["Other."]);
  await expect(accept(project, [{ proposal: "err-00002", content: "be brief" }])).rejects.toThrow(
    "misc-00001 already says this.",
  );
});

test("an older version comes back with today's counts", async () => {
  const { project, view } = await open(playbookOf(["Old.", 1]));
  await vote(project, "misc-00001", 4);
  await retire(project, "misc-00001");
  await restoreVersion(project, history(await project.readState()).at(-1).version);
  expect(countsIn(await view())).toEqual(["+5 -0 Old."]);
});

test.each(["Always be brief.", "Answer in French."])(
  "a restored bullet that is reworded to %j is not retired again",
  async (content) => {
    const { project, view, edit } = await open(playbookOf("Be brief."));
    await retire(project, "misc-00001");
    const [{ key }] = (await view()).rejections;
    await restore(project, key);
    edit("Be brief.", content);
    await expect(restore(project, key)).rejects.toThrow(/not retired/);
    expect(await view()).toMatchObject({ rejections: [], bullets: [{ content }] });
  },
);

test("a bullet that is deleted by hand stays out, in whatever order it was accepted, and can be restored", async () => {
  const { project, propose, edit, view } = await open("");
  await propose(["First.", "Second."]);
  await vote(project, "err-00001", 2);
  for (const proposal of ["err-00002", "err-00001"]) await accept(project, [{ proposal }]);
  edit(/\n\n\[err-00001.*/, "");
  expect(await propose(["First."])).toMatchObject([{ kind: "refuse" }]);
  const { proposals, rejections } = await view();
  expect([proposals, rejections.at(-1)]).toMatchObject([[], { content: "First.", reason: "You deleted it by hand." }]);
  await restore(project, rejections.at(-1).key);
  expect(countsIn(await view())).toEqual(["+0 -0 Second.", "+2 -0 First."]);
});

test("a retired bullet is not proposed again", async () => {
  const { project, propose, view } = await open(playbookOf("Be brief."));
  await retire(project, "misc-00001");
  await propose(["Be brief."]);
  expect((await view()).proposals).toEqual([]);
});

test.each([
  [true, []],
  [false, ["New."]],
])("in a playbook with no markers, the editor tells a deletion from an undo: typed %s", async (wasTyped, pending) => {
  const bare = "## OTHERS\n[misc-00001] helpful=0 harmful=0 :: Old.\n";
  const { project, propose, write, view } = await open(bare);
  await propose(["New."]).then(() => accept(project, "all"));
  const before = await project.readState();
  write("CLAUDE.md", bare);
  await noteFileChange(project, await project.readState(), wasTyped ? before : undefined);
  expect(textsOf((await view()).proposals)).toEqual(pending);
});

test("with no editor watching, an acceptance that is reverted and then edited is pending, with its votes", async () => {
  const file = playbookOf(["Use npm.", 1], "Be brief.");
  const { project, propose, write, view } = await open(file);
  await propose(["New."]);
  await vote(project, "misc-00001", 2);
  await accept(project, "all");
  write("CLAUDE.md", file.replace("Be brief.", "Answer in French."));
  expect(await view()).toMatchObject({ proposals: [{ content: "New." }], unsavedVotes: 2 });
});

test("counters that are reset by hand stay reset", async () => {
  const { project, edit, view } = await open(playbookOf(["Use npm.", 10]));
  await vote(project, "misc-00001", 3).then(() => saveCounts(project));
  edit("helpful=13", "helpful=0");
  expect(countsIn(await view())).toEqual(["+0 -0 Use npm."]);
});

test("state follows a file that is moved without git, and a new file under the old name starts afresh", async () => {
  const { root, project, path, write, propose } = await open(playbookOf("Be brief."), { "docs/x": "" });
  await propose(["Pending."]).then(() => vote(project, "misc-00001", 1));
  renameSync(path("CLAUDE.md"), path("docs/rules.md"));
  write("CLAUDE.md", "@docs/rules.md\n");
  const moved = await openProject(root);
  await saveCounts(moved);
  write("CLAUDE.md", "# New\n");
  expect([textsOf((await moved.readState()).pending), (await (await openProject(root)).readState()).pending]).toEqual([
    ["Pending."],
    [],
  ]);
});

test.each([
  ["your copy is deleted", `- Be brief.\n\n${playbookOf("Be brief.")}`, ({ edit }) => edit("- Be brief.\n", "")],
  ["the other file's copy is deleted", `@more.md\n\n${playbookOf("Lint.")}`, ({ write }) => write("more.md", "")],
  ["the votes turn", playbookOf(["Bold.", 1, 2]), ({ project }) => vote(project, "misc-00001", 3)],
])("a retirement is withdrawn when %s", async (_, file, lapse) => {
  const space = await open(file, { "more.md": "Lint." });
  await space.tidy();
  expect((await space.view()).upkeep).toHaveLength(1);
  await lapse(space);
  expect([await accept(space.project, "all"), (await space.view()).bullets.length]).toEqual([[], 1]);
});

test("a retirement for room is withdrawn once there is room", async () => {
  const { project, tidy, view } = await open(
    playbookOf(["Short.", 1], [`Long ${"x".repeat(200)}`, 1], [`Proven ${"y".repeat(200)}`, 30]),
  );
  await tidy({ tokenBudget: 100 });
  await retire(project, "misc-00003");
  expect((await view()).upkeep).toEqual([]);
});

test("a rejected suggestion stays rejected when its bullets are renumbered, and can be restored after another Tidy", async () => {
  const { project, tidy, view, edit } = await open(playbookOf("Same.", "Same."));
  await tidy();
  const [{ key }] = (await view()).upkeep;
  await reject(project, [key], "");
  edit("misc-00002", "misc-00009");
  await tidy();
  expect((await view()).upkeep).toEqual([]);
  await restore(project, key);
  expect(await view()).toMatchObject({ upkeep: [{ key }], rejections: [] });
});

test("a rejected suggestion that has lapsed says so", async () => {
  const { project, tidy, view, edit } = await open(playbookOf("Same.", "Same."));
  await tidy();
  const [{ key }] = (await view()).upkeep;
  await reject(project, [key], "");
  edit("Same.", "Changed.");
  await expect(restore(project, key)).rejects.toThrow(/no longer applies/);
});

const LATER_RUN = {
  type: "run-started",
  id: "r",
  kind: "dream",
  pid: 1,
  source: {},
  settings: {},
  votesOnly: false,
  models: {},
  at: "",
};

test.each([{ type: "dreamt", key: "k" }, LATER_RUN])(
  "a record from a later release is left alone: %j",
  async (record) => {
    const { project, propose, storedState } = await open("");
    await propose(["A."]);
    appendFileSync(project.ledger.path, `${JSON.stringify([record])}\n`);
    const before = storedState();
    await expect(propose(["B."])).rejects.toThrow(/later release.*Update ACE Playbook/);
    expect(storedState()).toBe(before);
  },
);

test("a pulled bullet that is much like a proposal with the same id leaves it pending", async () => {
  const [mine, theirs] = ["unit", "browser"].map((kind) => `Run all the ${kind} tests of a package that you change.`);
  const { propose, write, view } = await open("");
  await propose([{ content: mine, section: "others" }]);
  write("CLAUDE.md", playbookOf(theirs));
  expect(textsOf((await view()).proposals)).toEqual([mine]);
});

test("a version from before a merge gives each bullet its own votes, also after the merged one is retired", async () => {
  const { project, tidy, view } = await open(playbookOf(["Same.", 10], ["Same.", 1]));
  await tidy().then(() => accept(project, "all"));
  await retire(project, "misc-00001");
  await restoreVersion(project, history(await project.readState()).findLast(({ version }) => version).version);
  expect(countsIn(await view())).toEqual(["+10 -0 Same.", "+1 -0 Same."]);
});
