import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { createWorld, EXAMPLE, workspaceFiles } from "../../scripts/simulator/world";
import { NUMBER_SETTINGS } from "../../src/engine/settings";
import { MODEL_SETTINGS } from "../../src/models/choice";

const settings = Object.assign({}, ...manifest.contributes.configuration.map(({ properties }) => properties));

test.each(Object.entries(NUMBER_SETTINGS))("the editor's setting %s matches the engine's", (name, rule) => {
  expect(settings[`ace.${name}`]).toMatchObject({
    default: rule.default ?? null,
    minimum: rule.minimum,
    description: rule.description,
  });
});

test.each([
  "provider",
  "baseUrl",
  "claudePath",
  "codexPath",
  "agent",
  "agentCommand",
  "agentModel",
  "agentAllow",
  "embeddingModel",
  ...MODEL_SETTINGS,
])("a repository cannot set %s", (name) => {
  expect(settings[`ace.${name}`].scope).toBe("machine");
});

test("the example holds the tickets that the simulator knows", () => {
  for (const [path, text] of Object.entries(workspaceFiles(createWorld(EXAMPLE.seed, EXAMPLE.size)))) {
    expect(readFileSync(`examples/help-desk/${path}`, "utf8").replaceAll("\r", "")).toBe(text);
  }
});
