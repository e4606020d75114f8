import { completion, endpoint } from "./endpoint";
import { folder } from "./folder";
import { jsonl } from "./playbooks";

export const edit = (component, content, fixes = [], more = {}) => ({
  component,
  change_type: "new_file",
  content,
  failure_pattern_addressed: "It did not know.",
  predicted_task_fixes: fixes,
  predicted_regressions: [],
  constraint_level: "skill",
  rationale: `Write ${component}.`,
  ...more,
});

/** An agent that passes a task if it is easy or a skill says "knows TASK", unless one says "breaks TASK". */
export const SKILLED_AGENT =
  'read task; said=$(cat system.md skills/* 2>/dev/null); case "$said" in *"breaks $task"*) echo no;; *"knows $task"*) echo yes;; *) case $task in easy*) echo yes;; *) echo no;; esac;; esac';

export const FOUR_EDITS = [
  edit("skills/useful.md", "knows hard1", ["hard1"]),
  edit("skills/useless.md", "Be good.", ["hard2"]),
  edit("skills/harmful.md", "knows hard3, breaks easy1", ["hard3"]),
  edit("../outside.md", "Escaped.", ["hard2"]),
];

export const skillWorkspace = (ids = ["easy1", "hard1", "hard2", "hard3"], files = {}) =>
  folder({
    "system.md": "# Agent\n\nBe right.\n",
    ".ace/tasks/tasks.jsonl": jsonl(ids.map((id) => ({ id, question: id, target: "yes" }))),
    ...files,
  });

/** Each evolver call gets the next reply: a list of edits, or a whole reply. */
export async function evolverEndpoint(...replies) {
  const asked = [];
  const server = await endpoint(async ({ body }) => {
    if (!body.messages[0].content.includes("You improve the harness"))
      return completion('{"key_insight": "It lacks a skill."}');
    const reply = replies[asked.push(body.messages[1].content) - 1] ?? [];
    return reply === "hang" ? undefined : completion(JSON.stringify(Array.isArray(reply) ? { edits: reply } : reply));
  });
  return { ...server, asked };
}
