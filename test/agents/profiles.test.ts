import { expect, test, vi } from "vitest";
import manifest from "../../package.json";
import { AGENTS, agentsOf, alwaysLoads, isForCodingAgent, sharedFilesOf } from "../../src/agents/profiles";
import { alsoLoaded } from "../../src/app/project/also-loaded";
import { folder } from "../support/folder";

const names = (agents) => agents.map(({ name }) => name).join();

test.each([
  ["api/claude.md", "Claude Code", "Claude Code,Copilot Chat"],
  ["CLAUDE.local.md", "Claude Code", "Claude Code"],
  [".claude/rules/db/sql.md", "Claude Code", "Claude Code"],
  ["AGENTS.md", "Codex", "Codex,Copilot Chat"],
  ["api/AGENTS.override.md", "Codex", "Codex"],
  [".github/copilot-instructions.md", "Copilot Chat", "Copilot Chat"],
  ["GEMINI.md", "Gemini CLI", "Gemini CLI"],
  ["docs/subagents.md", "", ""],
  ["prompts/not-claude.md", "", ""],
])("%s is the file of %j, and is loaded by %j", (name, owners, readers) => {
  expect([names(agentsOf([name])), names(AGENTS.filter((agent) => alwaysLoads(agent, name)))]).toEqual([
    owners,
    readers,
  ]);
  expect(isForCodingAgent([name])).toBe(owners !== "");
});

test("each agent's file activates the extension", () => {
  const events = AGENTS.flatMap(sharedFilesOf).map((name) => `workspaceContains:${name}`);
  expect(manifest.activationEvents).toEqual(expect.arrayContaining(events));
});

test.each([
  [".claude/rules/a.md", ["CLAUDE.md", "~/.claude/CLAUDE.md (private)"]],
  ["api/AGENTS.override.md", ["AGENTS.md", "~/elsewhere/AGENTS.md (private)"]],
  ["api/GEMINI.md", ["GEMINI.md", "~/.gemini/GEMINI.md (private)"]],
])("with %s, the agent also loads %j", async (name, expected) => {
  const filesOf = (...names) => folder(Object.fromEntries(names.map((name) => [name, ""])));
  const home = filesOf(".claude/CLAUDE.md", ".codex/AGENTS.md", "elsewhere/AGENTS.md", ".gemini/GEMINI.md");
  const { root, path } = filesOf(name, "CLAUDE.md", "AGENTS.md", "api/AGENTS.md", "GEMINI.md");
  vi.stubEnv("HOME", home.root).stubEnv("CODEX_HOME", home.path("elsewhere"));
  const found = await alsoLoaded(root, { name, path: path(name), aliases: [name] });
  expect(found.map(({ name, isPrivate }) => (isPrivate ? `${name} (private)` : name))).toEqual(expected);
});
