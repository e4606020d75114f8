// A product's own log: one conversation a line, or one message a line.
import { digest } from "../engine/digest";
import { wordsOf } from "../playbook/similarity";
import { fields, list, string, textOf, timeOf, type Fields, type Format, type Reader, type Step } from "./steps";

/** With fewer words it is a rating, such as "thumbs down", and says nothing of what the owner wants. */
const MIN_FEEDBACK_WORDS = 3;

const plainKeys = (record: Fields): Fields =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name.toLowerCase().replace(/[_\- ]/g, ""), value]));

const nameIn = (...values: unknown[]): string | undefined =>
  values.filter((value) => typeof value === "string" || typeof value === "number").map(String)[0];

function fromFeedback(conversation: string, feedback: unknown): Step[] {
  if (feedback == null || feedback === "") return [];
  const { comment, text } = fields(feedback);
  const words = string(feedback) || string(comment) || string(text);
  if (wordsOf(words).size >= MIN_FEEDBACK_WORDS) return [{ conversation, kind: "feedback", text: words }];
  return [{ conversation, kind: "rating", text: words || JSON.stringify(feedback) }];
}

/** Names conversations that have no id by the customer's first two messages, since many open with "Hi". */
function createNamer(): (messages: Fields[]) => string {
  const firstSequels = new Map<string, string>();
  return (messages) => {
    const [first = "", second] = messages.filter(({ role }) => role === "user").map(({ content }) => textOf(content));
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
  const nameByText = createNamer();
  let unnamed = "";

  function fromMessage(conversation: string, message: Fields, at?: string): Step[] {
    const text = textOf(message.content ?? message.text);
    const role = string(message.role).toLowerCase();
    const id = digest(histories.get(conversation) ?? conversation, role, text);
    histories.set(conversation, id);
    const kind = ({ assistant: "agent", system: "instructions", developer: "instructions" } as const)[role];
    const steps: Step[] =
      role === "user"
        ? [{ conversation, at, kind: "prompt", id, text, speaker: "stranger" }]
        : typeof kind === "string"
          ? [{ conversation, kind, text }]
          : [];
    return [...steps, ...fromFeedback(conversation, message.feedback)];
  }

  return {
    read(raw) {
      const record = plainKeys(raw);
      const at = timeOf(record.timestamp ?? record.createdat);
      const named = nameIn(record.conversationid, record.conversation, record.sessionid, record.threadid);
      if (typeof record.role === "string") {
        // Without names, each system message starts a conversation.
        if (!unnamed || record.role === "system")
          unnamed = digest(histories.get(unnamed) ?? "", textOf(record.content));
        return fromMessage(named ?? unnamed, record, at);
      }
      const messages = list(record.messages).map(plainKeys);
      if (messages.length === 0) return undefined;
      const conversation = named ?? nameIn(record.id) ?? nameByText(messages);
      histories.delete(conversation);
      const steps = messages.flatMap((message) => fromMessage(conversation, message, at));
      return [{ conversation, kind: "start" }, ...steps, ...fromFeedback(conversation, record.feedback)];
    },
  };
}

export const chatLog: Format = { name: "Chat log", isPublic: true, createReader };
