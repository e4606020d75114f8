// Throwaway copies, with shell commands as the agent.
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseTasks } from "../../src/tasks/parse";
import { BARE_PATH } from "../support/agent-clis";
import { startCli } from "../support/cli";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { repository } from "../support/git";
import { jsonl } from "../support/playbooks";

function project(tasks, files = {}) {
  const [space, temp] = [folder({ "CLAUDE.md": "Rules.", "tasks.jsonl": jsonl(tasks), ...files }), folder()];
  const start = (...args) =>
    startCli(space.root, [...args, "--json"], { PATH: BARE_PATH, TMPDIR: temp.root, ACE_API_KEY: "made-up-key" });
  const evaluate = (command, ...flags) => start("eval", "--test", "tasks.jsonl", "--agent-command", command, ...flags);
  return {
    ...space,
    ...repository(space.root),
    temp,
    start,
    evaluate,
    score: async (command, ...flags) => (await evaluate(command, "--yes", ...flags).done).json,
  };
}

function isAlive(pid) {
  try {
    return process.platform === "linux"
      ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("the question is only text on stdin, and stdout is the answer", async () => {
  const question = "$(touch pwned) `id`; 'x'";
  expect(await project([{ question, target: `${question}Rules.` }]).score("cat - CLAUDE.md")).toMatchObject({
    score: 1,
  });
});

test("commands from a task file are shown before they run", async () => {
  const { evaluate, temp } = project([{ question: "?", setup: "make deps", check: "make test" }]);
  expect(await evaluate("true").done).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/make deps\n {2}make test\nAgree with --yes/),
  });
  expect(readdirSync(temp.root)).toEqual([]);
});

test("a harness run first shows the hooks in settings and in skills", async () => {
  const hooks = (command) => ({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const { start } = project([{ question: "?", target: "a" }], {
    ".claude/settings.json": JSON.stringify(hooks("from settings")),
    ".claude/skills/a/SKILL.md": `---\n${stringify(hooks("from a skill"))}---\nText.`,
    ".claude/rules/c.md": "---\npaths:\n  - **/*.ts\n---\nText.",
    ".claude/agents/b.md": "---\ndescription: Use when: asked\n---\nText.",
  });
  const model = ["--base-url", "http://127.0.0.1:1/v1", "--model", "m"];
  expect((await start("harness", "--tasks", "tasks.jsonl", "--agent-command", "true", ...model).done).stderr).toMatch(
    /workspace:\n {2}from settings\n {2}from a skill\nAgree/,
  );
});

test("a workspace that an outer repository ignores is still copied", async () => {
  const outer = folder({
    ".gitignore": "*\n",
    "app/CLAUDE.md": "",
    "app/a.txt": "here",
    "app/t.jsonl": jsonl([{ question: "?", target: "here" }]),
  });
  repository(outer.root);
  const args = ["eval", "--test", "t.jsonl", "--agent-command", "cat a.txt", "--json"];
  expect((await startCli(outer.path("app"), args, { PATH: BARE_PATH }).done).json).toMatchObject({ score: 1 });
});

test("an agent's program is never taken from the workspace", async () => {
  const space = folder({ "CLAUDE.md": "", "t.jsonl": jsonl([{ question: "?", target: "a" }]) });
  space.executable("not-installed", "#!/bin/sh\n");
  const args = ["eval", "--test", "t.jsonl", "--agent", "codex", "--codex-path", "not-installed"];
  expect((await startCli(space.root, args, { PATH: `.:${BARE_PATH}` }).done).stderr).toMatch(
    /not-installed was not found/,
  );
});

test("the copy has no tasks, answers, later history, ignored files, key or way back", async () => {
  const { score, commit, write, path, read } = project([], {
    ".ace/tasks/more.csv": "hidden-answer",
    ".gitignore": ".env\n",
    ".env": "hidden-answer",
    "a.txt": "old",
  });
  symlinkSync(path("a.txt"), path("link"));
  const base = commit();
  write("a.txt", "new");
  const check =
    "! grep -rq hidden-answe[r] . && ! git log -p --all | grep -q hidden-answe[r] && test $(git rev-list --all | wc -l) = 1 && test -z $ACE_API_KEY";
  write(
    "tasks.jsonl",
    jsonl([
      { question: "hidden-answer", check: `${check} && grep -q new b.txt` },
      { question: "hidden-answer", base, check: `${check} && grep -q old b.txt` },
    ]),
  );
  commit();
  expect(await score("cp a.txt b.txt; echo changed > link")).toMatchObject({ score: 1, scored: 2 });
  expect(read("a.txt")).toBe("new");
});

test("protected files are put back, even from behind a link", async () => {
  const outside = folder({ "t.sh": "untouched" });
  const { score } = project([{ question: "?", check: "sh test/t.sh", protect: ["test/t.sh"] }], {
    "test/t.sh": "exit 1",
  });
  expect([
    (await score("echo true > test/t.sh")).score,
    (await score(`rm -r test; ln -s ${outside.root} test`)).score,
    outside.read("t.sh"),
  ]).toEqual([0, 0, "untouched"]);
});

test("setup runs once, and attempts do not see each other", async () => {
  const log = folder();
  const tasks = [1, 2, 3, 4].map((n) => ({
    question: `${n}`,
    setup: `echo ran >> ${log.path("log")}; echo dep > dep`,
    check: "test $(wc -l < dep) = 2",
  }));
  expect([(await project(tasks).score("echo more >> dep")).score, log.read("log")]).toEqual([1, "ran\n"]);
});

test("with no setup, installed packages are copied and not shared", async () => {
  const { score, read } = project([{ question: "?", check: "grep -q more node_modules/a/i.js" }], {
    "package.json": "{}",
    ".gitignore": "node_modules",
    "node_modules/a/i.js": "",
  });
  expect([(await score("echo more >> node_modules/a/i.js")).score, read("node_modules/a/i.js")]).toEqual([1, ""]);
});

test("with no agent, a check reads the model's answer", async () => {
  const server = await endpoint(() => completion('{"final_answer": "42"}'));
  const { start } = project([
    { question: "a", check: "grep -qx 42" },
    { question: "b", check: "grep -qx 43" },
  ]);
  expect(
    (await start("eval", "--test", "tasks.jsonl", "--base-url", server.baseUrl, "--model", "m", "--yes").done).json
      .score,
  ).toBe(0.5);
});

test.each(["a timeout", "SIGINT", "SIGKILL"])("%s leaves no process and no copy", async (ending) => {
  const log = folder();
  const { evaluate, temp } = project([{ question: "?", target: "a" }]);
  const daemon =
    process.platform === "linux" ? `(setsid sleep 600 >/dev/null 2>&1 & echo $! >> ${log.path("pids")});` : "";
  const { child, done } = evaluate(
    `${daemon} sleep 600 & echo $! $$ >> ${log.path("pids")}; touch ${log.path("up")}; wait`,
    "--agent-timeout",
    ending === "a timeout" ? "1" : "600",
  );
  await expect.poll(() => existsSync(log.path("up")), { timeout: 20_000 }).toBe(true);
  if (ending !== "a timeout") child.kill(ending);
  expect((await done).code).not.toBe(0);
  await expect
    .poll(() => [log.read("pids").trim().split(/\s+/).map(Number).filter(isAlive), readdirSync(temp.root)], {
      timeout: 20_000,
    })
    .toEqual([[], []]);
});

test.each([{ protect: "../x" }, { protect: "test/*.js" }, { base: "--output=x" }])("%j is refused", (fields) => {
  expect(() => parseTasks(jsonl([{ question: "?", check: "true", ...fields }]), "t.jsonl")).toThrow(/is not/);
});

test("tasks are made from commits whose tests fail before and pass after, and the fix stays hidden", async () => {
  const server = await endpoint(() => completion('{"question": "double(2) should be 4."}'));
  const FIX = "exports.double = (number) => number + number;";
  const { start, write, commit, read, path } = project([], {
    "lib.js": "exports.double = () => 0;",
    "tests/a.test.js": "",
  });
  commit();
  const changes = [
    [FIX, 'require("assert").equal(require("../lib").double(2), 4);'],
    [`${FIX} // tidied`, "// passes anyway"],
    ["broken(", 'require("../lib");'],
  ];
  for (const [source, test] of changes) {
    write("lib.js", source);
    write("tests/a.test.js", test);
    commit();
  }

  const mine = () => start("mine", "--test-command", "node {files}", "--base-url", server.baseUrl, "--model", "m").done;
  expect((await mine()).json).toMatchObject({ tasks: 1, tried: 3 });
  expect(server.requests.map(({ raw }) => raw).join()).not.toContain("number + number");
  expect(parseTasks(read(".ace/tasks/git-history.yaml"), "t.yaml")).toMatchObject([
    { question: "double(2) should be 4.", scorer: { command: "node tests/a.test.js" } },
  ]);
  const score = async (command) =>
    (await start("eval", "--test", path(".ace/tasks/git-history.yaml"), "--agent-command", command, "--yes").done).json
      .score;
  expect([
    await score("cat tests/* >> lib.js; git log -p | grep number >> lib.js; true"),
    await score(`echo '${FIX}' > lib.js`),
  ]).toEqual([0, 1]);
  expect((await mine()).stderr).toMatch(/None of 2 commits made a task/);
});
