// One message of a chat log, in the shapes of OpenAI, Anthropic, OpenTelemetry, Gemini, LangChain and help desks.
import { parseJson } from "../base/json";
import { fields, list, string, type Fields, type TranscriptStep } from "./steps";

type Role = "stranger" | "agent" | "instructions" | "tool";

const ROLE_NAMES: Record<Role, string[]> = {
  stranger: ["user", "customer", "human", "client", "visitor", "enduser"],
  agent: ["assistant", "agent", "bot", "ai", "model", "gpt", "chatbot"],
  instructions: ["system", "developer"],
  tool: ["tool", "function"],
};
const ROLES = new Map(Object.entries(ROLE_NAMES).flatMap(([role, names]) => names.map((name) => [name, role as Role])));

const plain = (name: string): string => name.toLowerCase().replace(/[_\- ]/g, "");

export const plainKeys = (record: Fields): Fields =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [plain(name), value]));

export const roleNameOf = ({ role, from, sender, speaker }: Fields): string =>
  string(role) || string(from) || string(sender) || string(speaker);

export const roleOf = (message: Fields): Role | undefined => ROLES.get(plain(roleNameOf(message)));

const bodyOf = ({ content, text, parts, value, message }: Fields): unknown =>
  content ?? text ?? parts ?? value ?? message;

function partsOf(message: Fields): Fields[] {
  const body = bodyOf(message);
  return [body].flat().map((part) => (typeof part === "string" ? { text: part } : plainKeys(fields(part))));
}

export const wordsIn = (message: Fields): string =>
  partsOf(message)
    .filter(({ type = "text" }) => string(type).endsWith("text"))
    .flatMap(({ text, content }) => string(text) || string(content) || [])
    .join("\n");

const asText = (value: unknown): string => string(value) || (value == null ? "" : JSON.stringify(value));

function toAction(conversation: string, call: Fields): TranscriptStep {
  const { name, arguments: given, input, args } = { ...call, ...fields(call.function) };
  const text = `${string(name)} ${asText(given ?? input ?? args)}`.trim();
  return { conversation, kind: "action", call: string(call.id), text };
}

/** Few logs have a field for a failure, so the result's own opening has to tell. */
function toResult(
  conversation: string,
  { toolcallid, tooluseid, id, iserror, status }: Fields,
  text: string,
): TranscriptStep {
  const call = string(toolcallid ?? tooluseid ?? id);
  const stated = text.startsWith("{") ? fields(parseJson(text)).error : undefined;
  if (!iserror && status !== "error" && !stated && !/^\s*\w*(?:error|exception)\b/i.test(text))
    return { conversation, call, kind: "success" };
  return { conversation, call, kind: "error", text: stated && stated !== true ? asText(stated) : text };
}

/** The calls that a message makes, and the results that it brings. */
export function toolStepsIn(conversation: string, message: Fields): TranscriptStep[] {
  const fromParts = partsOf(message).flatMap((part): TranscriptStep[] => {
    const { type, functioncall, functionresponse, content, response, result } = part;
    if (functioncall) return [toAction(conversation, fields(functioncall))];
    if (type === "tool_use" || type === "tool_call") return [toAction(conversation, part)];
    if (type !== "tool_result" && type !== "tool_call_response" && !functionresponse) return [];
    const body = content ?? response ?? result ?? fields(functionresponse).response;
    return [toResult(conversation, part, wordsIn({ content: body }) || asText(body))];
  });
  if (roleOf(message) === "tool" && fromParts.length === 0)
    return [toResult(conversation, message, wordsIn(message) || asText(bodyOf(message)))];
  const calls = [...list(message.toolcalls), ...(message.functioncall ? [fields(message.functioncall)] : [])];
  return [...calls.map((call) => toAction(conversation, call)), ...fromParts];
}
