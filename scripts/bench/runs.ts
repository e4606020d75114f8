// The other commands that call a model or an agent. Both answer at once, so the time is ours.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { plainGit } from "../../src/sandbox/templates";
import { fileWithBullets } from "./playbooks";
import { put, scratch, timeCli, type Row } from "./support";

const FILES = 200;
const EDIT = {
  component: "skills/a.md",
  change_type: "new_file",
  content: "Answer yes.",
  failure_pattern_addressed: "It does not answer yes.",
  // Several, since a large run holds some tasks out.
  predicted_task_fixes: ["t0", "t1", "t2", "t3"],
  predicted_regressions: [],
  constraint_level: "skill",
  rationale: "It needs a skill.",
};
/** One scripted reply that suits every role. */
const REPLY = JSON.stringify({
  final_answer: "yes",
  key_insight: "Answer yes.",
  question: "Raise the number.",
  operations: [{ type: "ADD", section: "others", content: "Answer yes." }],
  edits: [EDIT],
  themes: [{ lesson: "Answer yes.", kind: "correction", messages: [1, 2, 3] }],
  groups: [Array.from({ length: 100 }, (_, index) => index + 1)],
  decisions: [{ themes: [1], action: "add", content: "Answer yes." }],
  votes: [],
});

export const AGENT_COMMAND = "cat skills/a.md >&2 && echo yes || echo no";

export async function repositoryWith(size: number): Promise<string> {
  const tasks = Array.from({ length: size }, (_, index) => ({ id: `t${index}`, question: `${index}?`, target: "yes" }));
  const root = scratch({
    "system.md": fileWithBullets(size),
    ".ace/tasks/tasks.json": JSON.stringify(tasks),
    ...Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`src/${index}.txt`, "text\n".repeat(500)])),
  });
  await plainGit(root, "init", "--quiet");
  for (let commit = 0; commit <= size / 10; commit++) {
    put(join(root, "lib.sh"), `n=${commit}`);
    put(join(root, "lib.test.sh"), `. ./lib.sh; [ $n = ${commit} ]`);
    await plainGit(root, "add", "--all");
    await plainGit(root, "commit", "--quiet", "--message", "Raise the number");
  }
  return root;
}

export async function startScriptedModel(): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    void text(request).then((prompt) => {
      const content = prompt.includes(".claude/skills/")
        ? REPLY.replace("skills/a.md", ".claude/skills/a/SKILL.md")
        : REPLY;
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices: [{ message: { content } }] }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}

export async function runs(): Promise<Row[]> {
  const server = await startScriptedModel();
  const model = ["--base-url", server.url, "--model", "scripted"];
  const agent = ["--agent-command", AGENT_COMMAND, "--yes"];
  const rows = [];
  for (const size of [20, 200]) {
    const root = await repositoryWith(size);
    const time = async (...args: string[]): Promise<number> => (await timeCli(root, [...args, ...model])).seconds;
    rows.push({
      size,
      teach: await time("teach", "Answer yes."),
      eval: await time("eval"),
      prove: await time("prove", "playbook"),
      evalWithAgent: await time("eval", ...agent),
      harness: await time("harness", "--iterations", "1", ...agent),
      promote: await time("promote", "str-00001"),
      mine: await time("mine", "--test-command", "sh {files}"),
    });
  }
  server.close();
  return rows;
}
