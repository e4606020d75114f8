import {
  describeCall,
  fields,
  list,
  noWhereabouts,
  pathIn,
  string,
  textOf,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type TranscriptStep,
} from "../../transcripts/steps";
import { alwaysLoads } from "../profiles";
import { CLAUDE } from "./profile";

const OTHER_RECORD =
  /^\{"type":"(?!user"|assistant"|attachment"|queue-operation")|"attachment":\{"type":"(?!instructions"|nested_memory"|queued_command")|"type":"progress"/;
const BOOKKEEPING = /^\s*<(?:local-command-|bash-|[a-z]+-notification|teammate-message|user-prompt-submit-hook)/;
const BY_A_MACHINE =
  /^(?:Implement the following plan:|(?:[\w:]+ )?hook (?:feedback|error|blocking error)\b|Operation \w+ by hook)/i;
const INJECTED = /<(system-reminder|ide_[a-z_]+)>[\s\S]*?<\/\1>/g;
const INTERRUPTED = "[Request interrupted by user";
const STOCK_REFUSAL = "The user doesn't want to proceed with this tool use.";
const REFUSAL_WORDS = /the user said:\s*(?!\s|The user wants to clarify|The user has indicated)([\s\S]*)/;
const NEW_COMMIT = /^\[\S+ (?:\(root-commit\) )?([a-f\d]{7,40})\] /m;

const tagged = (text: string, tag: string): string => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1] ?? "";

const typedIn = (content: unknown): string => textOf(content).replace(INJECTED, "").trim();

const isFromMachine = (text: string, { origin }: Fields): boolean =>
  BY_A_MACHINE.test(text) || (fields(origin).kind ?? "human") !== "human";

/** An option that the user picked is in the agent's words, so only what they typed counts. */
function typedAnswers({ questions, answers, annotations }: Fields): { about: string; text: string }[] {
  return Object.entries(fields(answers)).flatMap(([about, answer]) => {
    const labels = list(list(questions).find(({ question }) => question === about)?.options).map(({ label }) => label);
    const parts = labels.includes(answer) ? [] : string(answer).split(", ");
    const typed = [parts.filter((part) => !labels.includes(part)).join(", "), fields(fields(annotations)[about]).notes];
    return typed.flatMap((text) => (string(text) ? [{ about, text: string(text) }] : []));
  });
}

function createReader(): Reader {
  // A fork copies its parent's records, so the first one names both.
  let conversation = "";
  let isPartial = true;
  const loaded = new Map<string, string>();
  const whereabouts = noWhereabouts();

  function aside(content: unknown, record: Fields, isQueued = false): TranscriptStep[] {
    const text = typedIn(content).replace(/^\/[\w:-]+(?:\s+|$)/, "");
    if (text.startsWith(INTERRUPTED)) return [{ conversation, kind: "interruption" }];
    const isTyped = text && !BOOKKEEPING.test(text) && !isFromMachine(text, record);
    return isTyped ? [{ conversation, kind: "aside", text, isQueued }] : [];
  }

  function fromAttachment(attachment: Fields): TranscriptStep[] | undefined {
    const { type, files, path, content, prompt, commandMode = "prompt" } = attachment;
    if (type === "queued_command") return commandMode === "prompt" ? aside(prompt, attachment) : undefined;
    if (type !== "instructions" && type !== "nested_memory") return undefined;
    for (const file of type === "instructions" ? list(files) : [{ path, content: fields(content).content }]) {
      loaded.set(string(file.path), string(file.content));
    }
    isPartial &&= type !== "instructions";
    return [{ conversation, kind: "instructions", text: [...loaded.values()].join("\n"), isPartial }];
  }

  function fromToolResult(record: Fields, { content, is_error, tool_use_id }: Fields): TranscriptStep[] {
    const call = string(tool_use_id);
    if (!is_error) {
      const commit = NEW_COMMIT.exec(string(content).slice(0, 500))?.[1];
      if (commit) whereabouts.commits.add(commit);
      const answers = typedAnswers(fields(record.toolUseResult));
      return [
        { conversation, call, kind: "success" },
        ...answers.map((answer): TranscriptStep => ({ conversation, kind: "answer", ...answer })),
      ];
    }
    const text = textOf(content);
    // A command can print the stock words too, but then they do not come first, or the record has its output.
    const isStock = text.startsWith(STOCK_REFUSAL) && !string(record.toolUseResult).includes("Exit code");
    if (!record.holdsPersonsWords && record.toolDenialKind !== "user-rejected" && !isStock)
      return [{ conversation, call, kind: "error", text }];
    const words = isStock ? REFUSAL_WORDS.exec(text)?.[1] : text.startsWith(INTERRUPTED) ? "" : text;
    return [{ conversation, call, kind: "refusal", text: typedIn(words) }];
  }

  function fromUser(record: Fields, content: unknown): TranscriptStep[] | undefined {
    const results = list(content).filter(({ type }) => type === "tool_result");
    if (results.length > 0)
      return [...results.flatMap((result) => fromToolResult(record, result)), ...aside(content, record)];
    const text = typedIn(content);
    if (record.isMeta || record.isCompactSummary || !text || BOOKKEEPING.test(text)) return undefined;
    if (text.startsWith(INTERRUPTED)) return [{ conversation, kind: "interruption" }];
    const key = string(record.uuid) || `${conversation} ${string(record.timestamp)} ${text}`;
    const prompt = { conversation, kind: "prompt", key } as const;
    if (record.planContent || isFromMachine(text, record)) return [{ ...prompt, text, speaker: "machine" }];
    return text.startsWith("<command-")
      ? [{ ...prompt, text: tagged(text, "command-args").trim(), about: tagged(text, "command-name"), speaker: "user" }]
      : [{ ...prompt, text, speaker: "user" }];
  }

  const fromAssistant = (content: unknown): TranscriptStep[] =>
    (typeof content === "string" ? [{ type: "text", text: content }] : list(content)).flatMap(
      (block: Fields): TranscriptStep[] => {
        const { type, text, name, input, id } = block;
        if (type === "text") return [{ conversation, kind: "agent", text: string(text) }];
        if (type !== "tool_use") return [];
        if (name === "StructuredOutput") return [{ conversation, kind: "agent", text: JSON.stringify(input ?? "") }];
        if (pathIn(input)) whereabouts.paths.add(pathIn(input));
        return [{ conversation, kind: "action", call: string(id), text: describeCall(string(name), input) }];
      },
    );

  function stepsIn(record: Fields): TranscriptStep[] | undefined {
    const { type } = record;
    if (type === "queue-operation")
      return conversation && record.operation === "enqueue" ? aside(record.content, record, true) : undefined;
    if (type !== "user" && type !== "assistant" && type !== "attachment") return undefined;
    whereabouts.cwd ??= string(record.cwd) || undefined;
    if (record.isSidechain) reader.isSubagent ??= true;
    if (record.isSidechain || record.isApiErrorMessage) return undefined;
    reader.isSubagent = false;
    reader.isHeadless ??= string(record.entrypoint).startsWith("sdk");
    if (string(record.gitBranch)) whereabouts.branches.add(string(record.gitBranch));
    conversation ||= string(record.uuid) || string(record.sessionId);
    const { content } = fields(record.message);
    if (type === "attachment") return fromAttachment(fields(record.attachment));
    return type === "user" ? fromUser(record, content) : fromAssistant(content);
  }

  const reader: Reader = {
    whereabouts,
    skips: (head) => OTHER_RECORD.test(head),
    read: (record) => stepsIn(record)?.map((step) => ({ ...step, at: timeOf(record.timestamp) })),
  };
  return reader;
}

export const claudeCode: Format = {
  name: CLAUDE.name,
  // The versions that also load AGENTS.md say so in their transcripts.
  loads: (name) => alwaysLoads(CLAUDE, name),
  createReader,
};
