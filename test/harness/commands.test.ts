import { expect, test } from "vitest";
import { commandsInFrontMatter } from "../../src/engine/harness/commands";

test.each([
  ["description: About git hooks", []],
  ["paths: *.ts", []],
  ["mcpServers: [{a: {command: npx, args: [server]}}]", ["npx server"]],
  ["d: &a\n  hooks: {Stop: [{hooks: [{command: x}]}]}\n<<: *a", ["x"]],
  ["hooks: {Stop: [{hooks: [{type: agent, prompt: Go}]}]}", [expect.stringContaining("prompt: Go")]],
  ["description: Use when: asked\nhooks: {Stop: x}", [expect.stringContaining("Stop: x")]],
])("the front matter %j runs %j", (yaml, commands) => {
  expect(commandsInFrontMatter(`---\n${yaml}\n---\nText.`)).toEqual(commands);
});
