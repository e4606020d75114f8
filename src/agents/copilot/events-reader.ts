// Copilot Chat's own log of events. In a remote window it is the only record on the workspace's side.
import { copilotChat } from "./chat-reader";
import {
  describeCall,
  fields,
  noWhereabouts,
  pathIn,
  string,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type TranscriptStep,
} from "../../transcripts/steps";

/** These records do not say who began a request, so VS Code's own are known by their wording. */
const TERMINAL_NOTICE = /^\[Terminal \S+ notification\b/;

function createReader(): Reader {
  const whereabouts = noWhereabouts();
  let conversation = "";
  let prompts = 0;

  function stepsIn(type: unknown, data: Fields): TranscriptStep[] | undefined {
    const [text, call] = [string(data.content), string(data.toolCallId)];
    switch (type) {
      case "session.start":
        conversation ||= string(data.sessionId);
        whereabouts.cwd ??= string(fields(data.context).cwd) || undefined;
        return [];
      case "user.message": {
        const speaker = TERMINAL_NOTICE.test(text) ? "machine" : "user";
        return [{ conversation, kind: "prompt", key: `${conversation} ${prompts++}`, text, speaker }];
      }
      case "assistant.message":
        return [{ conversation, kind: "agent", text }];
      case "tool.execution_start":
        if (pathIn(data.arguments)) whereabouts.paths.add(pathIn(data.arguments));
        return [{ conversation, call, kind: "action", text: describeCall(string(data.toolName), data.arguments) }];
      case "tool.execution_complete":
        return data.success === false
          ? [{ conversation, call, kind: "error", text: string(fields(data.result).content) }]
          : [{ conversation, call, kind: "success" }];
      default:
        return undefined;
    }
  }

  return {
    whereabouts,
    read: ({ type, data, timestamp }) =>
      stepsIn(type, fields(data))?.map((step) => ({ ...step, at: timeOf(timestamp) })),
  };
}

export const copilotEvents: Format = { ...copilotChat, createReader };
