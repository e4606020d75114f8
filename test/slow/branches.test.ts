// Votes, proofs and decisions through real git, with the merge driver installed.
import { join } from "node:path";
import { expect, test } from "vitest";
import { accept, reject, restore } from "../../src/app/proposals/decisions";
import { readReview, reviewView } from "../../src/app/proposals/views";
import { retire, saveCounts } from "../../src/app/rules/actions";
import { evidenceReport } from "../../src/app/rules/evidence-report";
import { installMergeDriver } from "../../src/app/sharing/merge-driver";
import { mergeConflicted } from "../../src/app/sharing/team";
import { folder } from "../support/folder";
import { repository } from "../support/git";
import { propose } from "../support/playbooks";
import { countsIn, evidenceFrom, playbookOf, prove, textsOf, vote } from "../support/rules";
import { scriptedModel } from "../support/scripted-model";
import { openProject, workspace } from "../support/workspace";

async function clone(rules, { hasDriver = true } = {}) {
  const space = await workspace({ "CLAUDE.md": `# Own\n\nIntro.\n\n${playbookOf(...rules)}` });
  const { git: anyResult, commit } = repository(space.root);
  const git = (...args) => expect(anyResult(...args), args.join(" ")).toMatchObject({ status: 0 });
  commit();
  if (hasDriver) await installMergeDriver(space.project, "dist/cli.js");
  async function voteAndCommit(id, count, source, tag) {
    await vote(space.project, id, count, { source, tag });
    await saveCounts(space.project);
    commit(source);
  }
  async function learn(content) {
    await space.propose([{ content, section: "others", evidence: evidenceFrom("my-task") }]);
    await accept(space.project, "all");
  }
  const edit = (from, to) => space.write("CLAUDE.md", space.text().replace(from, to));
  return {
    ...space,
    git,
    anyResult,
    commit,
    voteAndCommit,
    learn,
    edit,
    counts: async () => countsIn(await space.view()),
  };
}

test("after a rebase over a rule with the same id, the votes, the proof and the evidence are still on mine", async () => {
  const { git, commit, learn, voteAndCommit, write, project, view, counts } = await clone(["Shared."]);
  git("checkout", "-b", "mine");
  await learn("Mine.").then(commit);
  await prove(project, "misc-00002");
  await voteAndCommit("misc-00002", 4, "bad", "harmful");
  git("checkout", "main");
  write("CLAUDE.md", `# Own\n\nIntro.\n\n${playbookOf("Shared.", "Theirs.")}`);
  commit();
  expect(textsOf((await view()).proposals)).toEqual(["Mine."]);
  git("rebase", "main", "mine");
  expect(await counts()).toEqual(["+0 -0 Shared.", "+0 -0 Theirs.", "+0 -4 Mine."]);
  expect((await view()).bullets.filter(({ proof }) => proof)).toMatchObject([
    { content: "Mine.", proof: { stale: false } },
  ]);
  const state = await project.readState();
  expect(["misc-00002", "misc-00003"].map((id) => evidenceReport(state, id).includes("my-task"))).toEqual([
    false,
    true,
  ]);
});

test("10 votes, 3 on one branch and 2 on another, merge to 15", async () => {
  const { git, voteAndCommit, counts } = await clone([["Shared.", 10]]);
  git("checkout", "-b", "a");
  await voteAndCommit("misc-00001", 3, "a");
  git("checkout", "-b", "b", "main");
  await voteAndCommit("misc-00001", 2, "b");
  git("merge", "a");
  expect(await counts()).toEqual(["+15 -0 Shared."]);
});

const COPIES = {
  "a cherry-pick": ({ git }) => git("cherry-pick", "main..topic"),
  "a squash merge": ({ git, commit }) => (git("merge", "--squash", "topic"), commit("Squashed")),
};

test.each(Object.keys(COPIES).flatMap((copy) => ["merge", "rebase"].map((verb) => [copy, verb])))(
  "votes that came by %s count once in a later %s",
  async (copy, verb) => {
    const space = await clone([["Shared.", 10]]);
    const { git, commit, learn, voteAndCommit, counts } = space;
    git("checkout", "-b", "topic");
    await learn("Picked.").then(commit);
    await voteAndCommit("misc-00002", 5, "first");
    await voteAndCommit("misc-00001", 3, "first");
    git("checkout", "main");
    await voteAndCommit("misc-00001", 4, "main");
    COPIES[copy](space);
    await voteAndCommit("misc-00002", 2, "main");
    git("checkout", "topic");
    await voteAndCommit("misc-00002", 1, "later");
    git(verb, "main");
    expect(await counts()).toEqual(["+17 -0 Shared.", "+8 -0 Picked."]);
  },
);

test("the same change with other work beside it is no copy", async () => {
  const { git, write, voteAndCommit, edit, counts } = await clone([["Shared.", 10]]);
  for (const branch of ["a", "b"]) {
    git("checkout", "-b", branch, "main");
    write(`${branch}.ts`, "");
    if (branch === "a") edit("Intro", "Introduction");
    await voteAndCommit("misc-00001", 1, branch);
  }
  git("merge", "a");
  expect(await counts()).toEqual(["+12 -0 Shared."]);
});

test("a second worktree has the same decisions, and the same tasks do not vote again in it", async () => {
  const { git, anyResult, project, commit, counts } = await clone(["Shared."]);
  const twin = join(folder().root, "twin");
  git("worktree", "add", twin);
  await propose(project, ["Rejected.", "Pending."]);
  await reject(project, ["err-00002"], "");
  await vote(project, "misc-00001", 5);
  await saveCounts(project);
  const there = await openProject(twin);
  await vote(there, "misc-00001", 6);
  await saveCounts(there);
  expect(reviewView(await readReview(there))).toMatchObject({
    proposals: [{ content: "Pending." }],
    rejections: [{ content: "Rejected." }],
  });
  anyResult("-C", twin, "commit", "-am", "Votes");
  commit();
  git("merge", "twin");
  git("worktree", "remove", twin);
  expect(await counts()).toEqual(["+6 -0 Shared."]);
});

test.each([
  ["exact repeats", "Be brief.", { model: "none" }],
  ["a model's merge", "Keep it short.", {}],
])("one branch merges %s of 10 and 1, and the other takes the second to 5", async (_, second, source) => {
  const { git, commit, run, project, voteAndCommit, counts } = await clone([
    ["Be brief.", 10],
    [second, 1],
  ]);
  git("checkout", "-b", "tidy");
  const merges = [{ ids: ["misc-00001", "misc-00002"], content: "Be brief." }];
  await run(scriptedModel({ curator: () => ({ merges, conflicts: [] }) }), { kind: "tidy", request: { source } });
  await accept(project, "all").then(() => commit());
  git("checkout", "main");
  await voteAndCommit("misc-00002", 4, "main");
  git("merge", "tidy");
  expect(await counts()).toEqual(["+15 -0 Be brief."]);
});

test("votes for a rule do not go to its opposite", async () => {
  const { git, commit, edit, voteAndCommit, counts } = await clone([["Push to main.", 1]]);
  git("checkout", "-b", "topic");
  await voteAndCommit("misc-00001", 4, "topic");
  git("checkout", "main");
  edit("Push", "Never push");
  commit();
  git("merge", "topic");
  expect(await counts()).toEqual(["+1 -0 Never push to main."]);
});

test("proposals, rejections and votes follow a renamed file, on branches from before and after", async () => {
  const { git, commit, project, root, view, counts } = await clone(["Shared."]);
  await propose(project, ["Rejected.", "Pending."]);
  await reject(project, ["err-00002"], "");
  await vote(project, "misc-00001", 2);
  git("checkout", "-b", "renamed");
  git("mv", "CLAUDE.md", "AGENTS.md");
  const expected = { proposals: [{ content: "Pending." }], rejections: [{ content: "Rejected." }] };
  expect(await view()).toMatchObject({ ...expected, file: "AGENTS.md", unsavedVotes: 2 });
  await saveCounts(await openProject(root)).then(() => commit());
  git("checkout", "main");
  expect(await view()).toMatchObject({ ...expected, file: "CLAUDE.md", unsavedVotes: 0 });
  git("merge", "renamed");
  expect(await counts()).toEqual(["+2 -0 Shared."]);
});

test.each([
  ["resolved", (text) => text.replace(/<{7}.*\nOurs[^]*?>{7}.*\n/, "My resolution.\n"), "My resolution.\n", 0],
  ["left open", (text) => text, "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> topic\n", 1],
])("merging both sides changes only the playbook, with my own conflict %s", async (_, resolve, own, conflicts) => {
  const { git, anyResult, edit, voteAndCommit, project, text } = await clone([["Shared.", 10]], { hasDriver: false });
  git("checkout", "-b", "topic");
  edit("Intro.", "Theirs.");
  await voteAndCommit("misc-00001", 3, "topic");
  git("checkout", "main");
  edit("Intro.", "Ours.");
  await voteAndCommit("misc-00001", 2, "main");
  expect(anyResult("merge", "topic").status).toBe(1);
  expect(await mergeConflicted(project, resolve(text()))).toEqual({
    text: `# Own\n\n${own}\n${playbookOf(["Shared.", 15])}`,
    conflicts,
  });
});

test("a teammate's rule that has my rule's id and most of its words stays theirs, before and after a merge", async () => {
  const [mine, theirs] = ["unit", "browser"].map((kind) => `Run all the ${kind} tests of a package that you change.`);
  const { git, commit, learn, write, project, view, counts } = await clone(["Shared."]);
  git("checkout", "-b", "mine");
  await learn(mine).then(commit);
  await vote(project, "misc-00002", 6);
  git("checkout", "main");
  write("CLAUDE.md", `# Own\n\nIntro.\n\n${playbookOf("Shared.", [theirs, 2])}`);
  commit();
  expect([await counts(), (await view()).proposals]).toMatchObject([
    ["+0 -0 Shared.", `+2 -0 ${theirs}`],
    [{ content: mine, helpful: 6 }],
  ]);
  git("merge", "mine");
  expect(await counts()).toEqual(["+0 -0 Shared.", `+2 -0 ${theirs}`, `+6 -0 ${mine}`]);
});

test("merging both sides keeps what I have done to bullets since git stopped", async () => {
  const spacers = ["Gap one.", "Gap two.", "Gap three."];
  const { git, anyResult, edit, voteAndCommit, project, text } = await clone(
    [["Shared.", 10], ...spacers, "Disputed."],
    { hasDriver: false },
  );
  for (const [branch, votes] of [
    ["topic", 3],
    ["mine", 2],
  ]) {
    git("checkout", "-b", branch, "main");
    edit("Disputed.", `As ${branch} has it.`);
    await voteAndCommit("misc-00001", votes, branch);
  }
  anyResult("merge", "topic");
  expect((await mergeConflicted(project, text())).conflicts).toBe(1);
  edit(/<{7}.*\n(\[misc-00005.* :: ).*\n[^]*?>{7}.*\n/, "$1My resolution.\n");
  edit("Gap two.", "Typed.");
  expect(await mergeConflicted(project, text())).toEqual({
    text: `# Own\n\nIntro.\n\n${playbookOf(["Shared.", 15], "Gap one.", "Typed.", "Gap three.", "My resolution.")}`,
    conflicts: 0,
  });
});

test("merging both sides joins two playbooks that were started at once", async () => {
  const { root, write, text, project } = await workspace({ "CLAUDE.md": "# Own\n" });
  const { git, commit } = repository(root);
  commit();
  for (const branch of ["topic", "mine"]) {
    git("checkout", "-b", branch, "main");
    write("CLAUDE.md", `# Own\n\n${playbookOf(`From ${branch}.`)}`);
    commit();
  }
  git("merge", "topic");
  expect(await mergeConflicted(project, text())).toEqual({
    text: `# Own\n\n${playbookOf("From mine.", "From topic.")}`,
    conflicts: 0,
  });
});

test("a bullet that one branch merges and the other retires leaves its votes with its heir", async () => {
  const { git, commit, run, project, counts } = await clone([
    ["Be brief.", 10],
    ["Be brief.", 1],
  ]);
  git("checkout", "-b", "tidy");
  await run(scriptedModel(), { kind: "tidy", request: { source: { model: "none" } } });
  await accept(project, "all").then(() => commit());
  git("checkout", "main");
  await retire(project, "misc-00002").then(() => commit());
  git("merge", "tidy");
  expect(await counts()).toEqual(["+11 -0 Be brief."]);
});

test("a bullet that this branch has retired stays retired when another branch restores it", async () => {
  const { git, commit, learn, project, view } = await clone([]);
  await learn("Mine.");
  await retire(project, "misc-00001").then(() => commit());
  git("checkout", "-b", "topic");
  await restore(project, (await view()).rejections[0].key).then(() => commit());
  git("checkout", "main");
  expect(await view()).toMatchObject({ proposals: [], rejections: [{ content: "Mine." }] });
});
