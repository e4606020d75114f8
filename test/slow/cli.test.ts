import { expect, onTestFinished, test } from "vitest";
import { startSimulator } from "../../scripts/simulator/server";
import { createWorld, workspaceFiles } from "../../scripts/simulator/world";
import { cli, startCli } from "../support/cli";
import { folder } from "../support/folder";
import { region } from "../support/playbooks";

async function helpDesk(options = {}) {
  const world = createWorld(1);
  const simulator = await startSimulator(world, { latencyMs: 0, ...options });
  onTestFinished(simulator.close);
  const roles = ["generator", "reflector", "curator"].flatMap((role) => [`--${role}-model`, `simulated-${role}`]);
  return { ...folder(workspaceFiles(world)), simulator, model: ["--base-url", simulator.url, ...roles, "--json"] };
}

test("evolve, list, reject, accept and eval, on the simulated model", async () => {
  const { root, read, simulator, model } = await helpDesk();
  const original = read("system.md");
  const { json } = await cli(root, ["evolve", "--concurrency", "64", ...model]);
  expect(json.scores.testBefore).toBeCloseTo(0.16);
  expect(json.scores.testAfter).toBeGreaterThanOrEqual(0.95);
  expect([simulator.stats.reflected.size, simulator.stats.leaked.size, json.usage.calls]).toEqual([
    400,
    0,
    simulator.stats.calls,
  ]);
  expect(read("system.md")).toBe(original);

  const unwanted = json.proposals.find(({ inAcceptAll }) => !inAcceptAll);
  await cli(root, ["reject", "--file", "system.md", unwanted.id, "--reason", "Wrong queue"]);
  const { accepted } = (await cli(root, ["accept", "--all", "--json"])).json;
  const listed = (await cli(root, ["list", "--json"])).json;
  expect(listed.bullets.map(({ id }) => id).sort()).toEqual(accepted.sort());
  expect(listed.rejections[0]).toMatchObject({ content: unwanted.content, reason: "Wrong queue" });
  expect((await cli(root, ["eval", "--test", ".ace/tasks/test.jsonl", ...model])).json).toMatchObject({
    score: json.scores.testAfter,
    scored: 200,
    errored: 0,
  });
});

test("with a fifth of the replies faulty, the result holds", async () => {
  const { root, model } = await helpDesk({ faults: 0.2 });
  expect((await cli(root, ["evolve", "--concurrency", "64", ...model])).json.scores.testAfter).toBeGreaterThanOrEqual(
    0.95,
  );
});

test.each(["SIGINT", "SIGKILL"])("after %s, --resume repeats only the calls that were in flight", async (signal) => {
  const { root, simulator, model } = await helpDesk({ latencyMs: 2 });
  const { child, done } = startCli(root, ["evolve", ...model]);
  await expect.poll(() => simulator.stats.calls, { interval: 5, timeout: 30_000 }).toBeGreaterThan(700);
  child.kill(signal);
  expect((await done).code).toBe(signal === "SIGINT" ? 130 : null);
  const { json } = await cli(root, ["evolve", "--resume", ...model]);
  expect(json.scores.testAfter).toBeGreaterThanOrEqual(0.95);
  expect(simulator.stats.calls - json.usage.calls).toBeLessThanOrEqual(8);
});

test.each([
  [["list", "--file", "sytsem.md"], /sytsem.md does not exist/],
  [["evolve", "--tasks", "nope.csv", "--model", "m"], /nope.csv does not exist/],
  [["evolve", "--tasks", "t.csv"], /Name a model/],
  [["evolve", "--tasks", "t.csv", "--concurrency", "0"], /--concurrency must be a whole number from 1/],
  [["evolve", "--tasks", "t.csv", "--model", "m", "--token-budget", "1"], /over its budget of 1\. Run tidy/],
  [["evolve", "--resume"], /no unfinished run/],
  [["evolve", "--bogus"], /Unknown option '--bogus'/],
  [["accept"], /Name the proposals/],
  [["frobnicate"], /not a command/],
])("%j fails and names the cause", async (args, message) => {
  const { root } = folder({ "system.md": region("[misc-00001] A."), "t.csv": "question,target\na,b\n" });
  expect(await cli(root, args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
});

test("text from the file cannot drive the terminal", async () => {
  const { root } = folder({ "system.md": region("[misc-00001] A\u001b[2J.") });
  expect((await cli(root, ["list"])).stdout).toContain("A\uFFFD[2J.");
});

test("the simulated model also plays its part in teach and tidy, so that the example has no dead end", async () => {
  const { root, write, model } = await helpDesk();
  write(
    "system.md",
    region(
      ...["kite", "wren"].map(
        (queue, index) => `[str-0000${index + 1}] Tickets about late parcels go to queue ${queue}.`,
      ),
    ),
  );
  expect((await cli(root, ["teach", "Be brief.", ...model])).json.proposals).toMatchObject([{ content: "Be brief." }]);
  expect((await cli(root, ["tidy", ...model])).json.upkeep).toMatchObject([{ kind: "conflict" }]);
});
