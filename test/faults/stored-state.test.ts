// State that an earlier release wrote.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LedgerRecord } from "../../src/store/records";
import { cli } from "../support/cli";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";

const FIXTURE = "test/fixtures/state-1-full";
const FORMAT_2_FIXTURE = "test/fixtures/state-2";
const FORMAT_1 = `curated harness-applied harness-proposed head ids passed predicted proposed proved rated read refused
  rejected renumbered restored run-ended run-started sighted submitted supported upkeep version voted wrote`.split(
  /\s+/,
);

const shown = (name, fixture = FIXTURE) => JSON.parse(readFileSync(join(fixture, `${name}.json`), "utf8"));

function kindsIn(fixture) {
  const ledgers = readdirSync(fixture, { recursive: true }).filter((name) => /ledgers.*\.jsonl$/.test(name));
  const lines = ledgers.flatMap((name) => readFileSync(join(fixture, name), "utf8").trim().split("\n"));
  return [...new Set(lines.flatMap((line) => JSON.parse(line)).map(({ type }) => type))].sort();
}

function open(fixture = FIXTURE) {
  const scratch = folder();
  cpSync(join(fixture, "workspace"), scratch.root, { recursive: true });
  return { ...scratch, run: async (...args) => (await cli(scratch.root, [...args, "--json"])).json };
}

test("the fixture holds every kind of record of format 1", () => expect(kindsIn(FIXTURE)).toEqual(FORMAT_1));

test("every kind of record that a ledger may hold is in the fixture of format 2", () => {
  const inFixtures = kindsIn(FORMAT_2_FIXTURE);
  const kinds = LedgerRecord.def.options.map(({ shape }) => shape.type.def.values[0]);
  expect(kinds.filter((kind) => !inFixtures.includes(kind))).toEqual([]);
});

test.each([
  ["CLAUDE.md", ""],
  ["api/CLAUDE.md", "api-"],
])("the state of %s opens whole", async (file, prefix) => {
  const { run } = open();
  const [list, { entries }] = [shown(`${prefix}list`), await run("history", "--file", file)];
  // An acceptance into another file was listed as a rejection then, and is in the history now.
  const [moved, rejections] = [true, false].map((is) => list.rejections.filter(({ by }) => (by === "moved") === is));
  const [placements, others] = [true, false].map((is) => entries.filter(({ type }) => (type === "placement") === is));
  expect(await run("list", "--file", file)).toMatchObject({ ...list, rejections });
  // An interrupted run showed no calls then, and shows the one in its journal now.
  const withCalls = (entry) => (entry.outcome === "interrupted" ? { ...entry, usage: { calls: 1 } } : entry);
  expect(others).toMatchObject(shown(`${prefix}history`).entries.map(withCalls));
  expect(placements.map(({ key }) => key)).toEqual(moved.map(({ key }) => key));
});

test.each(["", "api-"])("the state of format 2 opens whole: %slist", async (prefix) => {
  const { run } = open(FORMAT_2_FIXTURE);
  for (const command of ["list", "history"])
    expect(await run(command, "--file", `${prefix.replace("-", "/")}CLAUDE.md`)).toMatchObject(
      shown(prefix + command, FORMAT_2_FIXTURE),
    );
});

test("the first write migrates format 1, and keeps every record", async () => {
  const { run, read } = open();
  const ledger = ".ace/state/ledgers/CLAUDE-md-2d5d10cf.jsonl";
  const before = read(ledger);
  await run("save-counts");
  expect([read(".ace/state/format"), read(ledger).startsWith(before)]).toEqual(["2\n", true]);
});

test("its acceptance into another file can be undone", async () => {
  const { run, read } = open();
  await run("undo", "err-00010");
  expect([read("api/CLAUDE.md").includes("problem+json"), (await run("list")).proposals.map(({ id }) => id)]).toEqual([
    false,
    expect.arrayContaining(["err-00010"]),
  ]);
});

test("its votes can be saved, its proposals accepted, and its retired bullet restored", async () => {
  const { run, read } = open();
  await run("accept", "--all");
  await run("restore", (await run("list")).rejections.find(({ content }) => content === "Skip the linter.").key);
  for (const line of [
    "helpful=8 harmful=0 :: Run the tests",
    "helpful=6 harmful=2 :: Always run `make` first.",
    "[err-00031] helpful=0 harmful=0 :: Use pnpm.",
    "helpful=1 harmful=0 :: Name branches",
    "helpful=0 harmful=1 :: Skip the linter.",
  ])
    expect(read("CLAUDE.md")).toContain(line);
});

test("its harness edit can be undone", async () => {
  const { run, read, path } = open();
  await run("undo", "harness-286671e0");
  expect([existsSync(path(".claude/hooks/guard.sh")), read(".claude/settings.json"), read("CLAUDE.md")]).toEqual([
    false,
    '{\n    "model": "sonnet"\n}\n',
    expect.stringContaining("helpful=2 harmful=0 :: No force push."),
  ]);
});

test("its interrupted run resumes, and does not pay again for the attempt that it had made", async () => {
  const server = await endpoint(() => completion('{"final_answer": "no", "key_insight": "None.", "operations": []}'));
  const { outcome } = await open().run("evolve", "--resume", "--base-url", server.baseUrl, "--model", "scripted");
  expect([outcome, server.requests[0].body.response_format.json_schema.name]).toEqual(["completed", "reflector"]);
});
