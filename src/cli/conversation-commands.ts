// Choosing conversations on the command line, and showing what was found.
import { conversationOverview, type Overview, type Selection } from "../app";
import { clip } from "../engine/roles/blocks";
import { oneLine } from "../playbook/content";
import { plural } from "../protocol/format";
import { describeSource } from "../protocol/run-wording";
import { openProject, type Command } from "./command";
import type { Arguments, Flags } from "./flags";

export const SELECTION_FLAGS: Flags = {
  from: { value: "SOURCE", help: "`transcripts` for this workspace's agent transcripts, or the path of a chat log." },
  leaveOut: {
    value: "NAME",
    repeats: true,
    help: "An agent or a folder whose conversations are not read. It can be repeated.",
  },
};

export function selectionFrom(args: Arguments): Selection {
  const [from, names] = [args.text("from"), args.all("leaveOut")];
  return {
    log: from === "transcripts" ? undefined : from,
    leaveOut: names.length > 0 ? JSON.stringify(names) : undefined,
  };
}

function describe({ sources, conversations, leftOut }: Overview): string {
  const rows = conversations.map(({ at, agent, messages, isNew }) =>
    [
      at.slice(0, 10),
      agent,
      plural(messages.length, "message").padStart(12),
      isNew ? "new " : "    ",
      clip(oneLine(messages[0] ?? ""), 60),
    ]
      .join("  ")
      .trimEnd(),
  );
  const total = conversations.reduce((sum, { messages }) => sum + messages.length, 0);
  const sections = {
    Conversations: rows,
    [`Found ${plural(conversations.length, "conversation")}, with ${plural(total, "message")}`]:
      sources.map(describeSource),
    "Left out": leftOut.map(({ count, what, reason }) => `${plural(count, what)}: ${reason}`),
  };
  return Object.entries(sections)
    .filter(([title, lines]) => lines.length > 0 || title.startsWith("Found"))
    .map(([title, lines]) => [title, ...lines].join("\n  "))
    .join("\n\n");
}

export const conversations: Command = {
  summary: "Show the conversations that were found, and what was left out. It makes no model call.",
  flags: SELECTION_FLAGS,
  async run(args) {
    const selection = selectionFrom(args);
    const project = await openProject(args, { kind: "study", source: selection });
    const overview = await conversationOverview(project, selection);
    return { json: overview, text: describe(overview) };
  },
};
