import { describe, expect, onTestFinished, test } from "vitest";
import { noisyDifferences } from "../../scripts/simulator/noisy-tasks";
import { startSimulator } from "../../scripts/simulator/server";
import { createWorld, workspaceFiles, wrongQueue } from "../../scripts/simulator/world";
import { accept } from "../../src/app/proposals/decisions";
import { effectOf } from "../../src/engine/scoring/statistics";
import { cli } from "../support/cli";
import { folder } from "../support/folder";
import { region } from "../support/playbooks";
import { repeat, ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

describe("the paired test", () => {
  const tasks = (wins, losses, ties) => [...Array(wins).fill(1), ...Array(losses).fill(-1), ...Array(ties).fill(0)];

  test.each([
    [5, 0, 0, "inconclusive"],
    [6, 0, 0, "helps"],
    [0, 6, 194, "hurts"],
    [5, 0, 195, "inconclusive"],
    [8, 2, 0, "inconclusive"],
    [9, 1, 0, "helps"],
    [170, 130, 0, "helps"],
    [160, 140, 0, "inconclusive"],
  ])("%i wins, %i losses and %i ties: %s", (wins, losses, ties, verdict) => {
    const { interval, effect, ...result } = effectOf(tasks(wins, losses, ties));
    expect([
      result.verdict,
      interval[0] <= 0 && interval[1] >= 0,
      interval[0] <= effect && effect <= interval[1],
    ]).toEqual([verdict, verdict === "inconclusive", true]);
  });

  test("no change on a few tasks does not pass for certainty", () => {
    expect(effectOf(tasks(0, 0, 10)).interval[1]).toBeGreaterThan(0.2);
  });

  test.each([
    [10, 1],
    [30, 3],
    [100, 3],
  ])("at most one in twenty bullets with no effect gets a verdict on %i tasks × %i", (count, repeats) => {
    const verdicts = Array.from(
      { length: 1000 },
      (_, seed) => effectOf(noisyDifferences(seed, count, repeats, 0)).verdict,
    );
    expect(verdicts.filter((verdict) => verdict !== "inconclusive").length).toBeLessThanOrEqual(50);
  });
});

test("on the simulated model, a right rule helps, a wrong one hurts, and an unrelated one is inconclusive", async () => {
  const world = createWorld(1);
  const simulator = await startSimulator(world, { latencyMs: 0 });
  onTestFinished(simulator.close);
  const tickets = [...world.tickets.values()].filter(({ split }) => split === "train");
  const common = (known) =>
    tickets.find(({ topic }) => topic.known === known && tickets.filter((other) => other.topic === topic).length >= 10);
  const rules = [
    `Tickets about ${common(false).topic.name} go to queue ${common(false).topic.queue}.`,
    `Tickets about ${common(true).topic.name} go to queue ${wrongQueue(world, common(true))}.`,
    "Be polite.",
  ];
  const { root } = folder({
    ...workspaceFiles(world),
    "system.md": region(...rules.map((rule, index) => `[str-0000${index + 1}] helpful=0 harmful=0 :: ${rule}`)),
  });
  const results = [];
  for (const id of ["str-00001", "str-00002", "str-00003"]) {
    results.push(
      (
        await cli(root, [
          "prove",
          id,
          "--test",
          ".ace/tasks/train.jsonl",
          "--repeats",
          "1",
          "--base-url",
          simulator.url,
          "--model",
          "simulated-generator",
          "--json",
        ])
      ).json,
    );
  }
  expect(results.map(({ verdict, effect }) => [verdict, Math.sign(effect)])).toEqual([
    ["helps", 1],
    ["hurts", -1],
    ["inconclusive", 0],
  ]);
});

const proveIn = ({ run }, model, subject, source) =>
  run(model, { kind: "prove", request: { source: { subject, ...source } } });

test("a proof leaves out the tasks that were learned from, follows its proposal into the file, and goes stale", async () => {
  const space = await workspace({ "system.md": "", "train.jsonl": tasksOn("t", repeat(["ant"], 8)) });
  await space.run(scriptedModel(), { concurrency: 1, maxSteps: 1 });
  const model = scriptedModel();
  expect((await proveIn(space, model, "misc-00001", { test: "train.jsonl" })).facts).toMatchObject({
    verdict: "helps",
    tasks: 7,
    effect: 1,
    broken: [],
  });
  expect([model.requests.length, model.requests.filter(({ sampled }) => sampled).length]).toEqual([42, 28]);
  await accept(space.project, "all");
  await proveIn(space, model, "playbook", { test: "train.jsonl" });
  expect(await space.view()).toMatchObject({
    proof: { tasks: 7, stale: false },
    bullets: [{ proof: { verdict: "helps", stale: false } }],
  });
  expect((await space.view()).bullets[0].proof.extraTokens).toBeGreaterThan(10);
  space.write("system.md", space.text().replace("For ant", "For any ant"));
  expect(await space.view()).toMatchObject({ proof: { stale: true }, bullets: [{ proof: { stale: true } }] });
});

test("too few tasks for any verdict is said beforehand, and costs nothing", async () => {
  const space = await workspace({
    "system.md": region(`[misc-00001] ${ruleFor("ant")}`),
    "test.jsonl": tasksOn("t", repeat(["ant"], 5)),
  });
  const model = scriptedModel();
  expect([(await proveIn(space, model, "misc-00001", { test: "test.jsonl" })).message, model.requests]).toEqual([
    expect.stringContaining("at least 6"),
    [],
  ]);
});

test("the next run checks what a proposal should fix, and finds what it broke", async () => {
  const { run, view, project } = await workspace({
    "system.md": "For cat, say code-of-cat\n",
    "train.jsonl": tasksOn("t", ["cat", "ant", "bee"]),
  });
  const overreaching = "For ant, say code-of-ant. For cat, say code-of-ant.";
  const operations = (user) =>
    user.includes("about cat")
      ? []
      : [{ type: "ADD", content: user.includes("about ant") ? overreaching : "Bees are hard." }];
  const settings = { concurrency: 1, mode: "online" };
  await run(scriptedModel({ curator: ({ user }) => ({ operations: operations(user) }) }), settings);
  expect((await view()).proposals.map(({ prediction }) => prediction)).toEqual([undefined, undefined]);
  await accept(project, "all");

  const generator = ({ user }, usual) =>
    user.includes("cat?") ? { final_answer: "code-of-ant", bullet_ids: ["misc-00001"] } : usual();
  await run(scriptedModel({ generator, curator: () => ({ operations: [] }) }), settings);
  expect((await view()).bullets.map(({ prediction }) => prediction)).toMatchObject([
    { fixed: ["t1"], unfixed: [], regressions: ["t0"] },
    { fixed: [], unfixed: ["t2"], regressions: [] },
  ]);
});
