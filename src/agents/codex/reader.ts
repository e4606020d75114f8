import { digest } from "../../base/digest";
import { parseJson } from "../../base/json";
import {
  describeCall,
  fields,
  noWhereabouts,
  string,
  textOf,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type TranscriptStep,
} from "../../transcripts/steps";
import { alwaysLoads } from "../profiles";
import { CODEX } from "./profile";

const OTHER_RECORD =
  /"type":"(?:turn_context|world_state|token_usage_record|compacted)"|"payload":\{"type":"(?:reasoning|token_count|agent_message|exec_command_end|patch_apply_end)"/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (\d+)/m;
const FAILED = /^(?:Script failed|apply_patch verification failed|patch rejected)/m;
const FAILED_IN_JSON = /(?:"wall_time_seconds":\s*[\d.e-]+,|"metadata":\s*\{)\s*"exit_code":\s*[1-9]/;
const REFUSED = /^(?:exec command|patch) rejected by user\s*$/m;
const SCRIPTED_COMMAND = /\bcmd:\s*("(?:[^"\\]|\\.){1,5000}")/g;
const STILL_RUNNING = /^Process running with session ID (\d+)/m;
/** An editor puts open files and selected code ahead of what the person typed. */
const EDITOR_CONTEXT = /^[\s\S]*\n#+ My request(?: for Codex)?:\s*/;
const PATCHED_FILE = /\*\*\* (?:Add|Update|Delete) File: ([^\n\\"]+)/g;

function describeAction({ name, input, arguments: args, action }: Fields): string {
  const source = string(input) || string(args);
  const files = [...source.matchAll(PATCHED_FILE)].map(([, path]) => path);
  if (files.length > 0) return `Edit ${files.join(", ")}`;
  const commands = [...source.matchAll(SCRIPTED_COMMAND)].map(([, command]) => string(parseJson(command!)));
  return input ? commands.join("; ") || source : describeCall(string(name) || "shell", action ?? parseJson(source));
}

/** Output comes after a header of timings, and sometimes in JSON. Only those can say that it failed, and not its own text. */
function outcomeOf(conversation: string, output: string): TranscriptStep {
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
  const whereabouts = noWhereabouts();
  let conversation = "";
  let lastPrompt = "";
  let turnKey = "";
  let isExec = false;
  /** A slow command's output comes in answer to later calls, which name its process. */
  const callsByProcess = new Map<string, string>();
  const firstCalls = new Map<string, string>();

  function prompt(text: string): TranscriptStep[] {
    // Some versions log a message both as an event and as an item.
    if (text === lastPrompt) return [];
    lastPrompt = text;
    // A script starts `codex exec`, and what follows on resuming is a reply to the agent's work.
    const speaker = isExec && !turnKey ? "machine" : "user";
    // A fork may replay its parent with new times and ids, so a turn is named by the words that led to it.
    turnKey = digest(turnKey || conversation, text);
    return [{ conversation, kind: "prompt", key: turnKey, text: text.replace(EDITOR_CONTEXT, ""), speaker }];
  }

  function action(payload: Fields): TranscriptStep[] {
    const call = string(payload.call_id);
    lastPrompt = "";
    if (payload.name !== "write_stdin") return [{ conversation, call, kind: "action", text: describeAction(payload) }];
    const { session_id: process } = fields(parseJson(string(payload.arguments)));
    firstCalls.set(call, callsByProcess.get(JSON.stringify(process)) ?? call);
    return [];
  }

  function result({ call_id: id, output }: Fields): TranscriptStep[] {
    const [call, text] = [firstCalls.get(string(id)) ?? string(id), textOf(output)];
    const process = STILL_RUNNING.exec(text.slice(0, 300).split("\nOutput:")[0]!)?.[1];
    if (process) callsByProcess.set(process, call);
    return process ? [] : [{ ...outcomeOf(conversation, text), call }];
  }

  function fromPayload(payload: Fields): TranscriptStep[] | undefined {
    const item = fields(payload.item);
    switch (payload.type) {
      case "item_completed":
        return item.type === "UserMessage" ? prompt(textOf(item.content)) : undefined;
      case "user_message":
        return prompt(string(payload.message));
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
        return action(payload);
      case "function_call_output":
      case "custom_tool_call_output":
        return result(payload);
      default:
        return undefined;
    }
  }

  function noteSession({ id, forked_from_id: parent, cwd, source, originator, git }: Fields): void {
    const { branch, commit_hash: commit, repository_url: remote } = fields(git);
    whereabouts.cwd ??= string(cwd) || undefined;
    whereabouts.remote ??= string(remote) || undefined;
    if (string(branch)) whereabouts.branches.add(string(branch));
    if (string(commit)) whereabouts.commits.add(string(commit));
    // A fork that replays its parent replays this record too, which leads on to the first ancestor.
    if (!conversation || conversation === id) conversation = string(parent) || string(id);
    reader.isSubagent ||= fields(source).subagent !== undefined;
    // A fork of `codex exec` goes on from a turn that it need not repeat.
    if (!turnKey) isExec = !parent && (source === "exec" || originator === "codex_exec");
  }

  const reader: Reader = {
    whereabouts,
    skips: (head) => OTHER_RECORD.test(head),
    read(record) {
      const payload = fields(record.payload);
      if (record.type !== "session_meta")
        return fromPayload(payload)?.map((step) => ({ ...step, at: timeOf(record.timestamp) }));
      noteSession(payload);
      return [];
    },
  };
  return reader;
}

export const codex: Format = { name: CODEX.name, loads: (name) => alwaysLoads(CODEX, name), createReader };
