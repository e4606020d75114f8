// Worktrees and clones, which all see one history.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findConversations, leaveOut } from "../../src/app/runs/conversations/find";
import { cli } from "../support/cli";
import { answerPrompt, shop } from "../support/conversation-model";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { repository } from "../support/git";
import { wordsFound } from "../support/overview";
import { region } from "../support/playbooks";
import { agent, corrected, CORRECTION, loaded, ran, user, writeConversation } from "../support/transcripts";

const FILE = region("[str-00001] helpful=0 harmful=0 :: Run `make lint` before you commit.");
const LINTED = [loaded(FILE), user("Ship it"), ran("make lint", "ok"), agent("Shipped.")];

async function withTwin(...command) {
  const space = await shop(FILE);
  const twin = join(folder().root, "twin");
  const { git, commit } = repository(space.root);
  commit();
  git(...(command.length > 0 ? command : ["worktree", "add"]), twin);
  const server = await endpoint(({ body }) =>
    completion(answerPrompt(body.messages.map(({ content }) => content).join("\n"))),
  );
  const inTwin = (...args) => cli(twin, [...args, "--json"], { HOME: space.home, PATH: process.env.PATH });
  const evolveInTwin = () =>
    inTwin("evolve", "--from", "transcripts", "--base-url", server.baseUrl, "--model", "m", "--yes");
  return { ...space, twin, git, inTwin, evolveInTwin };
}

test("a second worktree pays for nothing again, and has the same proposals", async () => {
  const { talk, study, evolveInTwin } = await withTwin();
  talk("a", corrected(CORRECTION));
  await study();
  expect((await evolveInTwin()).json).toMatchObject({ usage: { calls: 0 }, proposals: [{}] });
});

test("a worktree with state of its own keeps it, and says where the proposals are", async () => {
  const { root, home, twin, talk, study, evolveInTwin } = await withTwin();
  mkdirSync(join(twin, ".ace/state"), { recursive: true });
  writeFileSync(join(twin, ".ace/state/format"), "1\n");
  talk("a", corrected(CORRECTION));
  writeConversation(home, twin, "b", corrected("There"));
  expect((await study()).message).toBe("Read 4 messages in 2 conversations.");
  expect(await evolveInTwin()).toMatchObject({
    json: { usage: { calls: 0 } },
    stderr: expect.stringContaining(`The worktree ${root} has 1 proposal`),
  });
});

test("what is left out in one worktree is left out in all", async () => {
  const { root, twin, talk } = await withTwin();
  talk("a", corrected("Private"));
  await leaveOut(
    root,
    (await findConversations(root)).sources.map((source) => ({ ...source, isLeftOut: true })),
  );
  expect(await wordsFound(twin)).toEqual([]);
});

// A worktree's vote outlives it. A clone's comes through git.
test.each([
  ["a worktree that is removed", [], ({ git, twin }) => git("worktree", "remove", "--force", twin), 2],
  ["a clone", ["clone", "."], () => undefined, 1],
])("a conversation that has voted in %s does not vote again", async (_, command, afterwards, helpful) => {
  const space = await withTwin(...command);
  writeConversation(space.home, space.twin, "there", corrected("There"));
  space.talk("a", LINTED);
  await space.evolveInTwin();
  expect((await space.inTwin("list")).json.bullets).toMatchObject([{ helpful: 1 }]);
  afterwards(space);
  space.talk("b", LINTED);
  await space.study({}, { source: { again: "yes" } });
  expect((await space.view()).bullets).toMatchObject([{ helpful }]);
});
