// How the agent CLIs' last words are sorted. The texts are those that their releases print.
import { expect, test } from "vitest";
import { agentCli } from "../../src/agents/clis";
import { CallFailed, ModelUnavailable } from "../../src/base/errors";
import { readSettings } from "../../src/engine/settings";

function failureOf(agent, record) {
  const { read } = agentCli(
    { agent, program: agent },
    readSettings(() => undefined),
  );
  try {
    read({ stdout: `${JSON.stringify(record)}\n`, stderr: "", code: 1 });
  } catch (error) {
    return error instanceof ModelUnavailable
      ? "ends the run"
      : error instanceof CallFailed && error.hints.permanent
        ? "costs one call"
        : "is retried";
  }
}

test.each([
  [429, "You've hit your session limit · resets 3pm", "ends the run"],
  [null, "Failed to authenticate: OAuth session expired and could not be refreshed", "ends the run"],
  [null, "Invalid API key · Fix external API key", "ends the run"],
  [400, "Prompt is too long", "costs one call"],
  [529, "API Error: 529 Overloaded.", "costs one call"],
])("Claude Code's %j %j %s", (api_error_status, result, outcome) => {
  expect(failureOf("claude", { type: "result", subtype: "success", is_error: true, api_error_status, result })).toBe(
    outcome,
  );
});

test.each([
  ["You've hit your usage limit. Try again later.", "ends the run"],
  ["Quota exceeded. Check your plan and billing details.", "ends the run"],
  ["exceeded retry limit, last status: 429 Too Many Requests", "ends the run"],
  ["Your access token could not be refreshed. Please log out and sign in again.", "ends the run"],
  ["Missing environment variable: `KEY`.", "ends the run"],
  ["Selected model is at capacity. Please try a different model.", "is retried"],
  ["stream disconnected before completion", "costs one call"],
])("Codex's %j %s", (message, outcome) => {
  expect(failureOf("codex", { type: "turn.failed", error: { message } })).toBe(outcome);
});
