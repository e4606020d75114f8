import { parseJson } from "../engine/json";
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
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (\d+)/m;
const FAILED = /^(?:Script failed|apply_patch verification failed|patch rejected)/m;
const FAILED_IN_JSON = /(?:"wall_time_seconds":\s*[\d.e-]+,|"metadata":\s*\{)\s*"exit_code":\s*[1-9]/;
const REFUSED = /^(?:exec command|patch) rejected by user\s*$/m;
const SCRIPTED_COMMAND = /\bcmd:\s*("(?:[^"\\]|\\.){1,5000}")/g;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\"]+)/g;

function describeAction({ name, input, arguments: args, action }: Fields): string {
  const source = string(input) || string(args);
  const files = [...source.matchAll(PATCHED_FILE)].map(([, path]) => path);
  if (files.length > 0) return `Edit ${files.join(", ")}`;
  const commands = [...source.matchAll(SCRIPTED_COMMAND)].map(([, command]) => string(parseJson(command!)));
  return input ? commands.join("; ") || source : describeCall(string(name) || "shell", action ?? parseJson(source));
}

/** Output comes after a header of timings, and sometimes in JSON. Only those can say that it failed, and not its own text. */
function outcomeOf(conversation: string, output: string): Step {
  const ends = `${output.slice(0, 300)}\n${output.slice(-100)}`;
  if (REFUSED.test(ends)) return { conversation, kind: "refusal", text: "" };
  const wrapping = /^([^]{0,300}?)^Output:\n/m.exec(output.slice(0, 310));
  const header = wrapping?.[1] ?? output.slice(0, 300).split("\n")[0]!;
  const exitCode = EXIT_CODE.exec(header)?.[1];
  const hasFailed = exitCode ? exitCode !== "0" : FAILED.test(header) || FAILED_IN_JSON.test(ends);
  if (!hasFailed) return { conversation, kind: "success" };
  const body = output.slice(wrapping?.[0].length).trim();
  return { conversation, kind: "error", text: string(fields(parseJson(body)).output) || body };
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
      case "custom_tool_call_output":
        return [outcomeOf(conversation, textOf(payload.output))];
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
