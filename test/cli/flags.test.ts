import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { parseCommandLine } from "../../src/cli/parse";
import { cli } from "../support/cli";
import { folder } from "../support/folder";

const flags = { tokenBudget: { value: "N" }, leaveOut: { value: "DIR", repeats: true }, noLabels: {} };
const COMMANDS = new Map([
  ["teach", { summary: "", operands: "NOTE", flags }],
  ["list", { summary: "", flags: {} }],
]);
const parse = (line) => parseCommandLine(line.split(" "), COMMANDS).args;

test("flags come in either form, repeat, and mix with operands", () => {
  const args = parse("teach a --token-budget=1 --leave-out x b --leave-out=-y --no-labels --token-budget 2 -- --json");
  expect([
    args.text("tokenBudget"),
    args.all("leaveOut"),
    args.has("noLabels"),
    args.has("json"),
    args.operands,
  ]).toEqual(["2", ["x", "-y"], true, false, ["a", "b", "--json"]]);
});

test("a flag that was not given, or that the command lacks, is absent", () => {
  const args = parse("teach");
  expect([args.has("noLabels"), args.has("yes"), args.text("file"), args.all("leaveOut")]).toEqual([
    false,
    false,
    undefined,
    [],
  ]);
});

test.each([
  ["teach --token-budgt 1", "Unknown option '--token-budgt'. See --help.\n(Did you mean --token-budget?)"],
  ["teach --token-budget", "argument missing"],
  ["teach --file --json", "the value is missing"],
  ["list extra", "Too many arguments"],
  ["lst", '"lst" is not a command. See --help.\n(Did you mean list?)'],
  ["help lst", "Name one of the commands"],
])("%s is refused", (line, message) => expect(() => parse(line)).toThrow(message));

test("the built program has help for every documented command, a version, and errors as JSON", async () => {
  const { root } = folder();
  const lines = [[], ["accept", "--help"], ["--version"], ["list", "--bogus", "--json"]];
  const [help, accept, shown, failed] = await Promise.all(lines.map((words) => cli(root, words)));
  const documented = [...readFileSync("docs/command-line.md", "utf8").matchAll(/^\| `([a-z-]+)/gm)];
  expect(documented.length).toBeGreaterThan(15);
  for (const [, name] of documented) expect(help.stdout).toContain(`\n  ${name} `);
  expect([help.code, accept.code, shown.stdout]).toEqual([0, 0, `${version}\n`]);
  expect(accept.stdout).toMatch(/^Usage: ace-playbook accept \[flags\] ID\.\.\.[^]*--into <FILE>/);
  expect(failed).toMatchObject({ code: 1, json: { error: "Unknown option '--bogus'. See --help." } });
});
