import {
  describeCall,
  fields,
  string,
  textOf,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type Step,
} from "./steps";

const OTHER_RECORD =
  /"type":"(?:turn_context|world_state|token_usage_record|compacted)"|"payload":\{"type":"(?:reasoning|token_count)"/;
const FAILED =
  /^Script failed|^(?:Process exited with code|Exit code:) [1-9]|"exit_code":\s*[1-9]|^(?:apply_patch verification failed|patch rejected)/m;
const REFUSED = /^(?:exec command|patch) rejected by user\s*$/m;
const SCRIPTED_COMMAND = /\bcmd:\s*("(?:[^"\\]|\\.){1,5000}")/g;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\"]+)/g;

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function describeAction({ name, input, arguments: args, action }: Fields): string {
  const source = string(input) || string(args);
  const files = [...source.matchAll(PATCHED_FILE)].map(([, path]) => path);
  if (files.length > 0) return `Edit ${files.join(", ")}`;
  const commands = [...source.matchAll(SCRIPTED_COMMAND)].map(([, command]) => string(parsed(command!)));
  return input ? commands.join("; ") || source : describeCall(string(name) || "shell", action ?? parsed(source));
}

/** Output comes wrapped in timings, and sometimes in JSON. */
function unwrap(output: string): string {
  const body = output
    .slice(output.indexOf("Output:\n") + 1)
    .replace(/^utput:\n/, "")
    .trim();
  return string(fields(parsed(body)).output) || body;
}

function createReader(): Reader {
  let conversation = "";
  let isSubagent = false;
  let lastPrompt = "";

  function prompt(text: string, id: string): Step[] {
    // Some versions log a message both as an event and as an item.
    if (text === lastPrompt) return [];
    lastPrompt = text;
    // The IDE extension puts open files ahead of what the person typed.
    return [
      {
        conversation,
        kind: "prompt",
        id,
        text: text.replace(/^# Context from my IDE[\s\S]*?## My request for Codex:\s*/, ""),
        speaker: "user",
      },
    ];
  }

  function fromPayload(payload: Fields, timestamp: string): Step[] | undefined {
    const item = fields(payload.item);
    switch (payload.type) {
      case "item_completed":
        return item.type === "UserMessage"
          ? prompt(textOf(item.content), string(item.id) || `${conversation} ${timestamp}`)
          : undefined;
      case "user_message":
        return prompt(string(payload.message), `${conversation} ${timestamp}`);
      case "turn_aborted":
        return [{ conversation, kind: "interruption" }];
      case "message": {
        const text = textOf(payload.content);
        if (payload.role !== "assistant")
          return /^(?:# AGENTS\.md instructions|<user_instructions>)/m.test(text)
            ? [{ conversation, kind: "instructions", text }]
            : undefined;
        lastPrompt = "";
        return [{ conversation, kind: "agent", text }];
      }
      case "function_call":
      case "custom_tool_call":
      case "local_shell_call":
        return [{ conversation, kind: "action", text: describeAction(payload) }];
      case "function_call_output":
      case "custom_tool_call_output": {
        const output = textOf(payload.output);
        const summary = output.slice(0, 300) + "\n" + output.slice(-100);
        if (REFUSED.test(summary)) return [{ conversation, kind: "refusal", text: "" }];
        return [
          FAILED.test(summary)
            ? { conversation, kind: "error", text: unwrap(output) }
            : { conversation, kind: "success" },
        ];
      }
      default:
        return undefined;
    }
  }

  const reader: Reader = {
    skips: (head) => OTHER_RECORD.test(head),
    read(record) {
      const payload = fields(record.payload);
      if (record.type === "session_meta") {
        reader.cwd ??= string(payload.cwd) || undefined;
        conversation ||= string(payload.forked_from_id) || string(payload.id);
        // A subagent's "user" is its parent agent.
        isSubagent ||= fields(payload.source).subagent !== undefined;
        return [];
      }
      const at = timeOf(record.timestamp);
      return isSubagent ? undefined : fromPayload(payload, string(record.timestamp))?.map((step) => ({ ...step, at }));
    },
  };
  return reader;
}

export const codex: Format = { name: "Codex", createReader };
