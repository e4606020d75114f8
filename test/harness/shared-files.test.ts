import { diffChars } from "diff";
import { expect, test } from "vitest";
import { withAdditions, withoutAdditions } from "../../src/engine/harness/shared-files";

const [SETTINGS, MCP] = [".claude/settings.json", ".mcp.json"];
const hook = (command) => ({ matcher: "Bash", hooks: [{ type: "command", command }] });
const HOOKS = { hooks: { PreToolUse: [hook("a $& b"), hook("c")], Stop: [hook("d")] } };
const SERVERS = { mcpServers: { one: { command: "a" }, two: { command: "b", args: [] } } };

const layouts = (value) => [
  JSON.stringify(value),
  `${JSON.stringify(value, null, 4)}\n`,
  `\uFEFF${JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n")}\r\n`,
];
const ANY = [undefined, "", "\n", "{ }", "{\n}\n", ...layouts({}), '{\n  "a": ["\\u00e9", 1.0],\n\n  "9" : 1e3 }'];
const ownHooks = [{}, { PreToolUse: [] }, { PreToolUse: [hook("mine")], Stop: [] }];

test.each([
  ...[...ANY, ...ownHooks.flatMap((hooks) => layouts({ hooks, model: "m" })), '{"hooks": 1, "hooks": {}}'].map(
    (text) => [SETTINGS, text, HOOKS],
  ),
  ...[...ANY, ...[{}, { mine: {} }].flatMap((mcpServers) => layouts({ mcpServers }))].map((text) => [
    MCP,
    text,
    SERVERS,
  ]),
])("%s as %j only gains the entries, and loses them again to the byte", (path, before, additions) => {
  const after = withAdditions(path, before, JSON.stringify(additions));
  const [old, now] = [before, after].map((text) => JSON.parse(text?.trim() || "{}"));
  const [[key, added]] = Object.entries(additions);
  const merged = Object.entries(added).map(([name, value]) => [
    name,
    path === MCP ? value : [...(old[key]?.[name] ?? []), ...value],
  ]);
  expect(now).toEqual({ ...old, [key]: { ...old[key], ...Object.fromEntries(merged) } });
  expect(diffChars(before ?? "", after).filter(({ removed }) => removed)).toEqual([]);
  expect(/(?<!\r)\n/.test(after) && after.includes("\r")).toBe(false);
  expect(withAdditions(path, after, JSON.stringify(additions))).toBe(after);
  expect(withoutAdditions(path, after, JSON.stringify(additions))).toBe(before);
});

test("an entry takes the file's indent, and goes without what the user has added since", () => {
  const additions = '{"hooks": {"Stop": [{"a": 1}]}}';
  const after = withAdditions(SETTINGS, '{\n\t"allow": ["x", "y"]\n}', additions);
  expect(after).toBe(
    '{\n\t"allow": ["x", "y"],\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t{\n\t\t\t\t"a": 1\n\t\t\t}\n\t\t]\n\t}\n}',
  );
  expect(withoutAdditions(SETTINGS, after.replace("\n\t\t]", ',\n\t\t\t{"b":2}\n\t\t]'), additions)).toBe(
    '{\n\t"allow": ["x", "y"],\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t{"b":2}\n\t\t]\n\t}\n}',
  );
});

test.each(["[]", '{"hooks": null}', '{"hooks": {"Stop": {}}}', "{,}"])("%s is refused, not overwritten", (text) => {
  expect(() => withAdditions(SETTINGS, text, JSON.stringify(HOOKS))).toThrow(/not in the form|not valid JSON/);
});
