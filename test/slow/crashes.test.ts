import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { resolve } from "node:path";
import { chance } from "../../scripts/simulator/world";
import { BARE_PATH } from "../support/agent-clis";
import { startCli } from "../support/cli";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { FOUR_EDITS, SKILLED_AGENT, skillWorkspace } from "../support/harness";
import { region } from "../support/playbooks";
import { repeat, ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";

const WORDS = ["ant", "bee", "cat"];
const FILE = `# Own\n\n${region("## OTHERS", `[misc-00001] helpful=1 harmful=0 :: ${ruleFor("ant")}`, "[misc-00002] helpful=2 harmful=0 :: Hurry.", "[misc-00003] helpful=3 harmful=0 :: Be quick.")}`;
const learning = () =>
  folder({ "system.md": FILE, "train.jsonl": tasksOn("train", repeat(WORDS, 9)), "dev.jsonl": tasksOn("dev", WORDS) });

async function answer({ body }) {
  const [{ content: system }, { content: user }] = body.messages;
  if (system.includes("You tidy"))
    return completion('{"merges": [{"ids": ["misc-00002", "misc-00003"], "content": "Be fast."}]}');
  if (system.includes("You improve the harness")) return completion(JSON.stringify({ edits: FOUR_EDITS }));
  if (!user.includes("what about")) return completion('{"key_insight": "It lacks a skill."}');
  return completion(
    (await scriptedModel().complete({ role: body.response_format.json_schema.name, system, user })).text,
  );
}

const SCENARIOS = {
  evolve: { points: 20, make: learning, command: ["evolve", "--concurrency", "1"] },
  accept: { points: 10, make: learning, before: ["evolve"], command: ["accept", "--all"] },
  tidy: { points: 10, make: learning, command: ["tidy"] },
  harness: {
    points: 10,
    make: skillWorkspace,
    command: ["harness", "--iterations", "1", "--concurrency", "1", "--agent-command", SKILLED_AGENT],
  },
};

async function play({ make, before, command }, fault) {
  const [server, space, temp] = [await endpoint(answer), make(), folder()];
  const run = ([name, ...flags], env = {}, nodeFlags = []) => {
    const model = ["list", "accept"].includes(name) ? [] : ["--base-url", server.baseUrl, "--model", "m"];
    return startCli(
      space.root,
      [name, ...flags, ...model, "--json"],
      { PATH: BARE_PATH, TMPDIR: temp.root, ...env },
      nodeFlags,
    ).done;
  };
  if (before) await run(before);
  const original = space.read("system.md");
  const first = await run(command, fault, ["--require", resolve("test/faults/disk-fault.cjs")]);
  const afterFault = space.read("system.md");
  const listed = await run(["list"]);
  const hasEnded = async () =>
    (await startCli(space.root, ["history", "--json"]).done).json.entries[0]?.outcome === "completed";
  if (command[0] === "accept") await run(command);
  else if (!(await hasEnded()) && (await run([...command, "--resume"])).code !== 0) await run(command);
  const { bullets, proposals, upkeep, harness, unsavedVotes } = (await run(["list"])).json;
  const result = {
    text: space.read("system.md"),
    bullets,
    proposals,
    upkeep,
    harness: harness.map(({ key }) => key),
    unsavedVotes,
  };
  return { first, original, afterFault, listed, result, calls: server.requests.length };
}

test.each(
  Object.keys(SCENARIOS).flatMap((name) => [
    [name, "kill"],
    [name, "full"],
  ]),
)("%s survives a %s fault at seeded points", { timeout: 600_000 }, async (name, kind) => {
  const scenario = SCENARIOS[name];
  const clean = await play(scenario, {});
  const changes = Number(/changes=(\d+)/.exec(clean.first.stderr)[1]);
  const count = kind === "kill" ? scenario.points : 4;
  // One point in each stretch of the run, the last change of a full disk aside, which may only release a lock.
  const points = Array.from(
    { length: count },
    (_, index) => 1 + Math.floor(((index + chance(name, kind, index)) / count) * (changes - (kind === "full" ? 3 : 0))),
  );
  for (const played of await Promise.all(points.map((at) => play(scenario, { FAULT: kind, FAULT_AT: String(at) })))) {
    expect(played.first).toMatchObject(
      kind === "kill" ? { code: null } : { code: 1, stderr: expect.stringContaining("no space left") },
    );
    expect([clean.original, clean.result.text]).toContain(played.afterFault);
    expect(played.listed.code, played.listed.stderr).toBe(0);
    expect(played.result).toEqual(clean.result);
    expect(played.calls - clean.calls).toBeLessThanOrEqual(1);
  }
});

test("state of format 1 opens whole", async () => {
  const { root, path, read } = folder();
  cpSync("test/fixtures/state-1", root, { recursive: true });
  cpSync(path("state"), path(".ace/state"), { recursive: true });
  const run = async (...args) => (await startCli(root, [...args, "--json"]).done).json;
  expect(await run("list", "--file", "instructions.md")).toMatchObject(JSON.parse(read("list.json")));
  const { entries } = await run("history", "--file", "instructions.md");
  expect(entries).toMatchObject(JSON.parse(read("history.json")).entries);
  expect(
    await run("history", "--file", "instructions.md", "--restore", entries.findLast(({ version }) => version).version),
  ).toEqual({ restored: true });
});
