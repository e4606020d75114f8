import {
  describeCall,
  fields,
  list,
  string,
  textOf,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type Step,
} from "./steps";

const OTHER_RECORD =
  /^\{"type":"(?!user"|assistant"|attachment")|"attachment":\{"type":"(?!instructions"|nested_memory"|queued_command")/;
const NOT_A_PERSON = /^\s*<(?:local-command-|bash-|task-notification|teammate-message|user-prompt-submit-hook)/;
const INJECTED = /<(system-reminder|ide_[a-z_]+)>[\s\S]*?<\/\1>/g;
const STOCK_REFUSAL = "The user doesn't want to proceed with this tool use.";
const REFUSAL_WORDS = /the user said:\s*([\s\S]*)/;

function createReader(): Reader {
  // A fork copies its parent's records, so the first one names both.
  let conversation = "";
  const loaded = new Map<string, string>();

  function fromAttachment({ type, files, path, content, prompt, commandMode }: Fields): Step[] | undefined {
    if (type === "queued_command") {
      const text = textOf(prompt);
      return (commandMode ?? "prompt") === "prompt" && !NOT_A_PERSON.test(text)
        ? [{ conversation, kind: "aside", text }]
        : undefined;
    }
    if (type !== "instructions" && type !== "nested_memory") return undefined;
    for (const file of type === "instructions" ? list(files) : [{ path, content: fields(content).content }]) {
      loaded.set(string(file.path), string(file.content));
    }
    return [{ conversation, kind: "instructions", text: [...loaded.values()].join("\n") }];
  }

  function fromToolResult(record: Fields, { content, is_error }: Fields): Step {
    if (!is_error) return { conversation, kind: "success" };
    const text = textOf(content);
    // A command can print the stock words too, but then they do not come first, or the record has its output.
    const isStock = text.startsWith(STOCK_REFUSAL) && !string(record.toolUseResult).includes("Exit code");
    if (!record.holdsPersonsWords && record.toolDenialKind !== "user-rejected" && !isStock)
      return { conversation, kind: "error", text };
    return { conversation, kind: "refusal", text: isStock ? (REFUSAL_WORDS.exec(text)?.[1] ?? "") : text };
  }

  function fromUser(record: Fields, content: unknown): Step[] | undefined {
    const results = list(content).filter(({ type }) => type === "tool_result");
    if (results.length > 0) return results.map((result) => fromToolResult(record, result));
    const text = textOf(content).replace(INJECTED, "").trim();
    if (record.isMeta || record.isCompactSummary || !text || NOT_A_PERSON.test(text)) return undefined;
    if (text.startsWith("[Request interrupted by user")) return [{ conversation, kind: "interruption" }];
    const id = string(record.uuid) || `${conversation} ${string(record.timestamp)} ${text}`;
    if (!text.startsWith("<command-")) return [{ conversation, kind: "prompt", id, text, speaker: "user" }];
    const parts = [...text.matchAll(/<command-(?:name|args)>([^<]*)/g)].map(([, part]) => part);
    return [{ conversation, kind: "prompt", id, text: parts.join(" "), speaker: "command" }];
  }

  const fromAssistant = (content: unknown): Step[] =>
    (typeof content === "string" ? [{ type: "text", text: content }] : list(content)).flatMap(
      (block: Fields): Step[] => {
        const { type, text, name, input } = block;
        if (type === "text") return [{ conversation, kind: "agent", text: string(text) }];
        if (type !== "tool_use") return [];
        if (name === "StructuredOutput") return [{ conversation, kind: "agent", text: JSON.stringify(input ?? "") }];
        return [{ conversation, kind: "action", text: describeCall(string(name), input) }];
      },
    );

  const reader: Reader = {
    skips: (head) => OTHER_RECORD.test(head),
    read(record) {
      const { type, isSidechain, isApiErrorMessage } = record;
      if (isSidechain || isApiErrorMessage || !["user", "assistant", "attachment"].includes(string(type)))
        return undefined;
      reader.cwd ??= string(record.cwd) || undefined;
      conversation ||= string(record.uuid) || string(record.sessionId);
      const { content } = fields(record.message);
      const steps =
        type === "user"
          ? fromUser(record, content)
          : type === "assistant"
            ? fromAssistant(content)
            : fromAttachment(fields(record.attachment));
      const at = timeOf(record.timestamp);
      return steps?.map((step) => ({ ...step, at }));
    },
  };
  return reader;
}

export const claudeCode: Format = { name: "Claude Code", createReader };
