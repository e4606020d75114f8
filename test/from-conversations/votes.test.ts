// Votes and ignored rules, on transcripts that mostly do not say what the agent had loaded.
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { describeBullet } from "../../src/app/rules/bullet-facts";
import { accept } from "../../src/app/proposals/decisions";
import { shop } from "../support/conversation-model";
import { repository } from "../support/git";
import { region } from "../support/playbooks";
import {
  agent,
  codexTurn,
  corrected,
  CORRECTION,
  installSamples,
  loaded,
  ran,
  RULE,
  TESTS_BULLET,
  user,
  writeRollout,
} from "../support/transcripts";

const LINT = "[str-00001] helpful=0 harmful=0 :: Run `make lint` before you commit.";
const linted = [user("Ship it"), ran("make lint", "ok"), agent("Shipped.")];
const month = (number) => `2020-0${number}-01T00:00:00.000Z`;
const soon = () => new Date(Date.now() + 2000).toISOString();

function commitAt(commit, time) {
  vi.stubEnv("GIT_COMMITTER_DATE", time);
  commit();
  vi.stubEnv("GIT_COMMITTER_DATE", undefined);
}

test("the sample transcripts vote once a conversation, however often they are read", async () => {
  const { home, root, study, view } = await shop(region(TESTS_BULLET));
  installSamples(home, root);
  await study({});
  const [{ helpful }] = (await view()).bullets;
  await study({}, { source: { again: "yes" } });
  expect([helpful, (await view()).bullets[0].helpful]).toEqual([2 + 5, 2 + 5]);
});

test("a transcript's own record of what was loaded has the last word", async () => {
  const { talk, study, view, path } = await shop(region(LINT));
  utimesSync(path("CLAUDE.md"), 0, 0);
  talk("had", [loaded(region(LINT)), ...linted]);
  talk("lacked", [loaded("# Empty"), ...linted]);
  await study({});
  expect((await view()).bullets).toMatchObject([{ helpful: 1 }]);
});

test("without one, git tells what the file held then, on that branch, and for the agent that reads it", async () => {
  const { root, home, talk, study, write, project } = await shop();
  const { git, commit } = repository(root);
  commitAt(commit, month(1));
  git("branch", "behind");
  write("CLAUDE.md", region(LINT));
  commitAt(commit, month(3));
  talk("before", linted, month(2), "main");
  talk("after", linted, month(4), "main");
  talk("behind", linted, month(5), "behind");
  talk("deleted", linted, month(6), "merged-and-gone");
  const lints = { type: "function_call", name: "shell", arguments: '{"cmd": "make lint"}' };
  writeRollout(join(home, ".codex/sessions/a.jsonl"), { id: "a", cwd: root }, [...codexTurn("Go"), lints], month(7));
  await study({});
  const labels = [...(await project.ledger.read()).votes.values()].map(({ label }) => label);
  expect(labels.sort()).toEqual(["Claude Code, 2020-04-01", "Claude Code, 2020-06-01"]);
});

test("without git, the time of an acceptance does, though the file has been edited since", async () => {
  const { talk, study, view, propose, project, path } = await shop();
  await propose(["Run `make lint` before you commit."]);
  await accept(project, "all");
  talk("before", linted);
  talk("after", linted, soon());
  utimesSync(path("CLAUDE.md"), new Date(), new Date(Date.now() + 60_000));
  await study({});
  expect((await view()).bullets).toMatchObject([{ helpful: 1 }]);
});

test("only the turns that a bullet bears on are judged, up to maxEpisodes, and a running turn waits", async () => {
  const file = region(LINT, "[str-00002] helpful=0 harmful=0 :: Keep migrations in db/changes/ reversible.");
  const { talk, study, view, path } = await shop(file);
  utimesSync(path("CLAUDE.md"), 0, 0);
  for (const name of ["a", "b", "c", "d"])
    talk(name, [...linted, user("Tidy the header"), ran("ls web", "ok"), agent("OK")]);
  talk("e", [user("Add a column"), ran("touch db/changes/7.sql", ""), agent("Added.")]);
  const judged = (await study({}, { maxEpisodes: 5 })).model.requests.find(({ user }) =>
    user.startsWith("<turn_"),
  ).user;
  expect([judged.match(/^Rule 1: \w+/gm).sort(), judged.includes("ls web")]).toEqual([
    ["Rule 1: Keep", "Rule 1: Run", "Rule 1: Run"],
    false,
  ]);

  talk("running", linted.slice(0, 2), soon());
  await study({});
  expect((await view()).bullets[0].helpful).toBe(2);
  talk("running", linted, soon());
  await study({});
  expect([(await view()).bullets[0].helpful, (await study({})).model.requests]).toEqual([3, []]);
});

test("a conversation stays flagged when one of its turns came before the agent had the rule", async () => {
  const file = region(`[err-00002] helpful=0 harmful=0 :: ${RULE}`);
  const { talk, study, view } = await shop(file);
  talk("a", [loaded("# Empty"), ...corrected(`${CORRECTION}!`), loaded(file), agent("Edited."), user(CORRECTION)]);
  const newestFirst = (_, usual) => ({
    ...usual(),
    themes: usual().themes?.map((theme) => ({ ...theme, messages: theme.messages.reverse() })),
  });
  await study(undefined, { roles: { reflector: newestFirst } });
  expect(await view()).toMatchObject({
    bullets: [{ helpful: 0, harmful: 0 }],
    ignored: [{ isOwn: false, quotes: [{}] }],
    proposals: [],
  });
});

test("an accepted bullet says whether its mistake has come back", async () => {
  const { talk, study, project } = await shop();
  const since = async () =>
    project.readState().then((review) => describeBullet(review, review.playbook.bullets[0]).since);
  talk("a", corrected(CORRECTION));
  await study();
  await accept(project, "all");
  talk("b", corrected("Thanks"), soon());
  await study();
  expect(await since()).toBe("The mistake has not come back in 1 conversation read since it was accepted.");
  talk("c", corrected(CORRECTION), soon());
  await study();
  expect(await since()).toBe("The mistake came back in 1 of 2 conversations read since it was accepted.");
});
