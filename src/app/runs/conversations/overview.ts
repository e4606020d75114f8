// What was found of a workspace's conversations and what was left out, for a person to check.
import { byTime } from "../../../engine/from-conversations/episode";
import { createPacer } from "../../../base/pacing";
import { typedIn } from "../../../transcripts/messages";
import type { Found, Source } from "./find";
import { readCopies } from "./opening";

export interface ConversationView {
  agent: string;
  /** When it began. */
  at: string;
  folder: string;
  transcripts: string[];
  /** It holds words that no run has read. */
  isNew: boolean;
  /** The user's own words, redacted. In a chat log, the customers' and the owner's. */
  messages: string[];
}

export interface Omission {
  count: number;
  what: "conversation" | "transcript" | "message" | "record";
  reason: string;
}

export interface Overview {
  sources: Source[];
  /** Oldest first. */
  conversations: ConversationView[];
  leftOut: Omission[];
}

function omissions({ scan, scripted, sources, conversations }: Found, reports: number): Omission[] {
  const sum = <T>(items: T[], count: (item: T) => number): number =>
    items.reduce((total, item) => total + count(item), 0);
  const contents = scan.ours.map(({ contents }) => contents);
  const kept = [...conversations.values()];
  const all: [number, Omission["what"], string][] = [
    [
      sum(sources, ({ isLeftOut, conversations }) => (isLeftOut ? conversations : 0)),
      "conversation",
      "you left their agent or folder out",
    ],
    [scripted, "conversation", "a script started them, each with the same opening"],
    [sum(contents, ({ ownCalls }) => ownCalls), "conversation", "they are ACE's own model calls"],
    [
      sum(contents, ({ isSubagent }) => Number(isSubagent === true)),
      "transcript",
      "they are sub-agents', whose user is another agent",
    ],
    [scan.elsewhere, "transcript", "they are of other projects"],
    [scan.untraced, "transcript", "their folder is gone or unknown, and nothing in them points to this repository"],
    ...scan.unreadable.map((path): [number, "transcript", string] => [1, "transcript", `${path} cannot be read`]),
    [
      sum(kept, (copies) => Math.max(...copies.map(({ machinePrompts }) => machinePrompts))),
      "message",
      "a plan, a hook or a script stood in your place",
    ],
    [reports, "message", "they are pasted reports, which are read in brief as a tool's words"],
    [
      sum(contents, ({ skipped }) => skipped),
      "record",
      contents.find(({ problem }) => problem)?.problem ?? "they are bookkeeping, or cannot be read",
    ],
  ];
  return all.filter(([count]) => count > 0).map(([count, what, reason]) => ({ count, what, reason }));
}

export async function overviewOf(found: Found, read: Set<string>): Promise<Overview> {
  const views = new Map<string, ConversationView & { said: { at: string; text: string }[] }>();
  for (const [id, copies] of found.conversations) {
    const { agent, folder } = copies[0];
    const at = copies.map(({ startedAt }) => startedAt).sort()[0]!;
    const transcripts = [...new Set(copies.map(({ transcript }) => transcript.path))];
    const isNew = copies.some(({ messages }) => messages.some((message) => !read.has(message)));
    views.set(id, { agent, at, folder, transcripts, isNew, messages: [], said: [] });
  }
  const [seen, pace] = [new Set<string>(), createPacer()];
  let reports = 0;
  for await (const [conversation] of readCopies([...found.conversations.values()].flat())) {
    for (const step of conversation.steps) {
      const words = seen.has(step.id) ? undefined : typedIn(conversation, step);
      if (!words) continue;
      seen.add(step.id);
      if (words.hasReport) reports++;
      if (words.text) views.get(conversation.id)!.said.push({ at: step.at, text: words.text });
      await pace();
    }
  }
  const conversations = [...views.values()]
    .map(({ said, ...view }) => ({ ...view, messages: said.sort(byTime).map(({ text }) => text) }))
    .sort(byTime);
  return { sources: found.sources, conversations, leftOut: omissions(found, reports) };
}
