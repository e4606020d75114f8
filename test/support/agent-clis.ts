// The real agent CLIs, fresh from npm, and scripted endpoints for them to talk to.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { endpoint } from "./endpoint";

const PACKAGES = { claude: "@anthropic-ai/claude-code@2.1.358", codex: "@openai/codex@0.177.4" };

export function installAgent(name) {
  if (process.env.TESTS_ARE_OFFLINE) throw new Error("A test that installs an agent belongs in test/slow/.");
  const prefix = resolve(".cache", "agents", PACKAGES[name].replace(/\W/g, "-"));
  const program = join(
    prefix,
    "node_modules",
    name === "claude" ? `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude` : ".bin/codex",
  );
  if (!existsSync(program)) {
    mkdirSync(prefix, { recursive: true });
    execSync(`npm install --ignore-scripts --no-save --prefix . ${PACKAGES[name]}`, { cwd: prefix, stdio: "ignore" });
  }
  return program;
}

export const BARE_PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

export const claudeEnvironment = (origin) => ({
  PATH: BARE_PATH,
  ANTHROPIC_BASE_URL: origin,
  ANTHROPIC_API_KEY: "made-up-key",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
});

export const eventStream = (events) => ({
  headers: { "content-type": "text/event-stream" },
  body: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
});

const textIn = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? textIn(part.content)).join("\n");

/** `answer` gets the whole prompt and the request, and gives text, `{ name, input }` for a tool call, or a raw reply. */
export function anthropicAnswers(answer) {
  return async ({ url, body }) => {
    if (!/\/v1\/messages(\?|$)/.test(url)) return { body: {} };
    const reply = await answer(
      [body.system, ...body.messages.map(({ content }) => content)].map(textIn).join("\n"),
      body,
    );
    if (!reply || reply.status) return reply;
    const [block, delta] = reply.name
      ? [
          { type: "tool_use", id: `toolu_${body.messages.length}`, name: reply.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: reply },
        ];
    return eventStream([
      {
        type: "message_start",
        message: {
          id: `msg_${body.messages.length}`,
          type: "message",
          role: "assistant",
          model: body.model,
          content: [],
          usage: { input_tokens: 100, output_tokens: 0 },
        },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: reply.name ? "tool_use" : "end_turn" },
        usage: { output_tokens: 10 },
      },
      { type: "message_stop" },
    ]);
  };
}

export const anthropicEndpoint = (answer) => endpoint(anthropicAnswers(answer));
