// A product's own log: one conversation a line, or one message a line.
import { digest } from "../base/digest";
import { parseJson } from "../base/json";
import { wordsOf } from "../playbook/similarity";
import { plainKeys, roleNameOf, roleOf, toolStepsIn, wordsIn } from "./chat-message";
import {
  fields,
  list,
  noWhereabouts,
  string,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type TranscriptStep,
} from "./steps";

/** With fewer words it is a rating, such as "thumbs down", and says nothing of what the owner wants. */
const MIN_FEEDBACK_WORDS = 3;
const ROLES_NAMED = 4;

const nameIn = (...values: unknown[]): string | undefined =>
  values.filter((value) => typeof value === "string" || typeof value === "number").map(String)[0];

function fromFeedback(conversation: string, { feedback, reward }: Fields, about?: string): TranscriptStep[] {
  if (feedback == null || feedback === "")
    return typeof reward === "number" ? [{ conversation, kind: "rating", text: `reward ${reward}` }] : [];
  const { comment, text } = fields(feedback);
  const words = string(feedback) || string(comment) || string(text);
  if (wordsOf(words).size >= MIN_FEEDBACK_WORDS) return [{ conversation, kind: "feedback", text: words, about }];
  return [{ conversation, kind: "rating", text: words || JSON.stringify(feedback) }];
}

/** OpenTelemetry keeps a call's input and output apart, and may keep each as a string of JSON. */
function messagesIn(record: Fields): Fields[] {
  const { messages, traj, turns, conversation, conversations, contents } = record;
  const parts = ["input", "output"].map((side) => record[`genai.${side}.messages`]);
  const found = [messages, traj, turns, conversation, conversations, contents].find(Array.isArray);
  return (found ? list(found) : parts.flatMap((part) => list(parseJson(string(part)) ?? part))).map(plainKeys);
}

/** Names conversations that have no id by the customer's first two messages, since many open with "Hi". */
function createNamer(): (messages: Fields[]) => string {
  const firstSequels = new Map<string, string>();
  return (messages) => {
    const [first = "", second] = messages.filter((message) => roleOf(message) === "stranger").map(wordsIn);
    const opening = digest(first);
    if (second === undefined) return opening;
    // A log that repeats the history with each call has had this opening alone, under the shorter name.
    const sequel = digest(first, second);
    if (!firstSequels.has(opening)) firstSequels.set(opening, sequel);
    return firstSequels.get(opening) === sequel ? opening : sequel;
  };
}

function createReader(): Reader {
  // A turn is named by all that led to it, so a log that repeats the history with each call yields it once.
  const histories = new Map<string, string>();
  const textsById = new Map<string, string>();
  const unknownRoles = new Set<string>();
  const nameByText = createNamer();
  let latest = "";
  /** A digest of every message so far, which names a conversation that has only its place in the log. */
  let trail = "";

  function fromMessage(conversation: string, message: Fields, at = timeOf(message.timestamp)): TranscriptStep[] {
    const [role, text] = [roleOf(message), wordsIn(message)];
    const key = digest(histories.get(conversation) ?? conversation, role ?? "", text);
    // A system message may hold the time of each call.
    if (role !== "instructions") histories.set(conversation, key);
    trail = digest(trail, roleNameOf(message).toLowerCase(), text);
    if (!role) unknownRoles.add(roleNameOf(message).slice(0, 20));
    const id = nameIn(message.messageid, message.id);
    if (id && role === "agent") textsById.set(`${conversation} ${id}`, text);
    const steps = toolStepsIn(conversation, message);
    if (text && role === "stranger") steps.push({ conversation, at, kind: "prompt", key, text, speaker: role });
    if (text && (role === "agent" || role === "instructions")) steps.unshift({ conversation, kind: role, text });
    return [...steps, ...fromFeedback(conversation, message)];
  }

  function read(raw: Fields): TranscriptStep[] | undefined {
    const record = plainKeys({ ...fields(raw.attributes), ...raw });
    const at = timeOf(record.timestamp ?? record.createdat);
    const { conversationid, conversation, sessionid, threadid, chatid, id } = record;
    const named = nameIn(conversationid, conversation, sessionid, threadid, chatid, record["genai.conversation.id"]);
    const messages = messagesIn(record);
    if (messages.length > 0) {
      latest = named ?? nameIn(id) ?? nameByText(messages);
      histories.delete(latest);
      const steps = messages.flatMap((message) => fromMessage(latest, message, at));
      return [{ conversation: latest, kind: "start" }, ...steps, ...fromFeedback(latest, record)];
    }
    if (roleNameOf(record)) {
      // Without names, each system message starts a conversation.
      if (!latest || roleOf(record) === "instructions") latest = trail = digest(trail, wordsIn(record));
      return fromMessage((latest = named ?? latest), record, at);
    }
    if (record.feedback == null) return undefined;
    const subject = named ?? [nameIn(id)].find((name) => name && histories.has(name)) ?? latest;
    const about = textsById.get(`${subject} ${nameIn(record.messageid)}`);
    return fromFeedback(subject, record, about).map((step) => ({ ...step, at }));
  }

  function problem(): string | undefined {
    const names = [...unknownRoles].slice(0, ROLES_NAMED).map((name) => JSON.stringify(name));
    return names.length > 0
      ? `Messages with the role ${names.join(" or ")} were not read. Use "user" for a customer and "assistant" for your product.`
      : undefined;
  }

  return { whereabouts: noWhereabouts(), read, problem };
}

export const chatLog: Format = { name: "Chat log", isPublic: true, createReader };
