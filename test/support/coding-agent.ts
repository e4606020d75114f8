// examples/shop, and a scripted coder that edits the generated file unless it has been told not to.
import { cpSync } from "node:fs";
import { anthropicAnswers, eventStream } from "./agent-clis";
import { completion, endpoint } from "./endpoint";
import { folder } from "./folder";
import { repository } from "./git";

export const LESSON = "Change schema/settings.json, never generated/.";

export function shopExample() {
  const space = folder();
  cpSync("examples/shop", space.root, { recursive: true });
  const repo = repository(space.root);
  repo.commit();
  return { ...space, ...repo };
}

export function editFor(prompt, knows = prompt.includes(LESSON)) {
  const [, name, value] = /Change the shop's (\w+) to (\w+)/.exec(prompt);
  return knows
    ? { file: "schema/settings.json", text: JSON.stringify({ [name]: value }) }
    : { file: "generated/settings.js", text: `exports.${name} = "${value}";` };
}

export const shellEdit = ({ file, text }) => `echo '${text}' > ${file}`;

/** The Reflector learns the lesson from a trace that touched generated/, and the Curator adds it. */
export function learner(prompt) {
  if (prompt.includes("<diagnosis_1>"))
    return {
      operations: prompt.includes(`] ${LESSON}`)
        ? []
        : [{ type: "ADD", section: "common mistakes to avoid", content: LESSON }],
    };
  const id = /^\[(\S+)\] Change schema/m.exec(prompt)?.[1];
  return {
    key_insight: /AGENT RAN: .*generated\/[^]*After codegen/.test(prompt) ? LESSON : "",
    bullet_tags: id ? [{ id, tag: "helpful" }] : [],
  };
}

function responsesAnswer(body) {
  const hasActed = body.input.some(({ type }) => type === "function_call_output");
  const item = hasActed
    ? { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text: "Done." }] }
    : {
        type: "function_call",
        id: "f",
        call_id: "c",
        name: "exec_command",
        arguments: JSON.stringify({ cmd: shellEdit(editFor(JSON.stringify(body.input))) }),
      };
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return eventStream([
    { type: "response.created", response: { id: "r" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "r", usage } },
  ]);
}

export const toolResults = ({ messages }) =>
  messages.flatMap(({ content }) =>
    Array.isArray(content) ? content.filter(({ type }) => type === "tool_result") : [],
  );

const claudeCoder = (prompt, body) =>
  toolResults(body).length > 0 ? "Done." : { name: "Bash", input: { command: shellEdit(editFor(prompt)) } };

/** One server for Claude Code, for Codex, and for the Reflector and the Curator. */
export function codingEndpoint({ coder = claudeCoder, roles = learner } = {}) {
  return endpoint((request) => {
    const { url, body } = request;
    if (url.endsWith("/chat/completions"))
      return completion(JSON.stringify(roles(body.messages.map(({ content }) => content).join("\n"))));
    return url.endsWith("/responses") ? responsesAnswer(body) : anthropicAnswers(coder)(request);
  });
}

export const codexConfig = (baseUrl) => `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
apps = false
[model_providers.scripted]
name = "Scripted"
base_url = "${baseUrl}"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
