// The other commands that call a model or an agent. Both answer at once, so the time is ours.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileWithBullets } from "./playbooks";
import { put, scratch, timeCli, type Row } from "./support";

const FILES = 200;
const EDIT = {
  component: "skills/a.md",
  change_type: "new_file",
  content: "Answer yes.",
  failure_pattern_addressed: "It does not answer yes.",
  predicted_task_fixes: ["t0"],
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
});

function repositoryWith(size: number): string {
  const tasks = Array.from({ length: size }, (_, index) => ({ id: `t${index}`, question: `${index}?`, target: "yes" }));
  const root = scratch({
    "system.md": fileWithBullets(size),
    "tasks.json": JSON.stringify(tasks),
    ...Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`src/${index}.txt`, "text\n".repeat(500)])),
  });
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@localhost", ...args], {
      cwd: root,
      env: { PATH: process.env.PATH },
    });
  git("init", "--quiet", "--initial-branch=main");
  for (let commit = 0; commit <= size / 10; commit++) {
    put(join(root, "lib.sh"), `n=${commit}`);
    put(join(root, "lib.test.sh"), `. ./lib.sh; [ $n = ${commit} ]`);
    git("add", "--all");
    git("commit", "--quiet", "--message", "Raise the number");
  }
  return root;
}

export async function runs(): Promise<Row[]> {
  const server = createServer((request, response) => {
    request.resume();
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { content: REPLY } }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const model = ["--base-url", `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, "--model", "scripted"];
  const agent = ["--agent-command", "cat skills/a.md >&2 && echo yes || echo no", "--yes"];
  const rows = [];
  for (const size of [20, 200]) {
    const root = repositoryWith(size);
    const time = async (...args: string[]): Promise<number> => (await timeCli(root, [...args, ...model])).seconds;
    rows.push({
      size,
      teach: await time("teach", "Answer yes."),
      eval: await time("eval", "--test", "tasks.json"),
      prove: await time("prove", "playbook", "--test", "tasks.json"),
      evalWithAgent: await time("eval", "--test", "tasks.json", ...agent),
      harness: await time("harness", "--tasks", "tasks.json", "--iterations", "1", ...agent),
      mine: await time("mine", "--test-command", "sh {files}"),
    });
  }
  server.close();
  return rows;
}
