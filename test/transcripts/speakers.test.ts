// Whose words are whose, in each agent's transcripts.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { codex } from "../../src/agents/codex/reader";
import { shop } from "../support/conversation-model";
import { overview, wordsFound } from "../support/overview";
import { jsonl } from "../support/playbooks";
import {
  agent,
  call,
  codexTurn,
  installSamples,
  put,
  ran,
  refusal,
  result,
  user,
  writeRollout,
} from "../support/transcripts";

const queued = (content) => ({ type: "queue-operation", operation: "enqueue", content });
const REPORT = `## Findings\n\n${"- **Always wrap errors.** The handler drops the cause, which hides the fault.\n".repeat(10)}`;

describe("Claude Code", () => {
  const options = ["Postgres", "SQLite"].map((label) => ({ label }));
  const answered = (answer) => ({
    ...result("User has answered your questions"),
    toolUseResult: { questions: [{ question: "Which?", options }], answers: { "Which?": answer } },
  });
  const withNote = (text) => ({
    type: "user",
    message: { content: [...result("ok").message.content, { type: "text", text }] },
  });

  test.each([
    ["a typed answer", [answered("neither, keep it in memory")], ["neither, keep it in memory"]],
    ["an option that was picked", [answered("SQLite")], []],
    ["picked options and typed words", [answered("Postgres, SQLite, and files")], ["and files"]],
    [
      "words after a slash command",
      [user("<command-name>/plan</command-name><command-args>keep a < b</command-args>")],
      ["keep a < b"],
    ],
    ["a slash command alone", [user("<command-name>/clear</command-name><command-args></command-args>")], []],
    ["a note with an approval", [withNote("and lint it")], ["and lint it"]],
    ["a message that was only queued", [queued("add a test"), agent("OK")], ["add a test"]],
    [
      "a queued message and its attachment",
      [queued("add a test"), { type: "attachment", attachment: { type: "queued_command", prompt: "add a test" } }],
      ["add a test"],
    ],
    [
      "queued messages that became a prompt",
      [queued("one"), queued("two"), agent("OK"), user("one\ntwo")],
      ["one\ntwo"],
    ],
    ["a queued notice", [queued("<agent-notification>done</agent-notification>")], []],
    ["a refusal", [call({ command: "npm i" }), refusal("use pnpm")], ["use pnpm"]],
    ["the stock request to clarify", [refusal("The user wants to clarify these questions.\n Ask them.")], []],
    ["a plan", [{ ...user("Carry this out: never use tabs"), planContent: "never use tabs" }], []],
    ["an older plan", [user("Implement the following plan:\n\nnever use tabs")], []],
    ["a hook's feedback", [user("Stop hook feedback:\nalways run the linter")], []],
    ["a pasted review", [user(REPORT)], []],
    ["a pasted review with a lead-in", [user(`please go through these:\n\n${REPORT}`)], ["please go through these:"]],
  ])("%s", async (_, records, words) => {
    const { talk, root } = await shop();
    talk("a", [user("Start"), agent("Working."), ...records, agent("Done.")]);
    expect(await wordsFound(root)).toEqual(["Start", ...words]);
  });

  test("a pasted review or a plan founds no proposal, even if the Reflector takes it for a correction", async () => {
    const { talk, study, view } = await shop();
    talk("a", [user(REPORT), agent("OK"), { ...user("Never use tabs."), planContent: "x" }, agent("OK")]);
    const { sent } = await study({ "Always wrap errors": "Wrap errors.", "Never use tabs": "No tabs." });
    expect(sent).toContain("1 [pasted] ## Findings");
    expect([sent.includes("Never use tabs"), (await view()).proposals]).toEqual([false, []]);
  });

  test("the sentences around a pasted log reach the model whole", async () => {
    const { talk, study } = await shop();
    const log = "2020-01-01T10:00:00Z ERROR pid=41 code=500 /srv/app.js:10\n".repeat(200);
    talk("a", [user(`This broke:\n${log}From now on, restart the worker first.\n${log}Thanks.`), agent("OK")]);
    const { model } = await study({});
    expect(model.requests[0].user).toMatch(/This broke:.* From now on, restart the worker first\. .*Thanks\./);
    expect(model.requests[0].user.length).toBeLessThan(800);
  });

  test("headless runs that all open alike are a script's", async () => {
    const { talk, root } = await shop();
    const headless = (text) => [{ ...user(text), entrypoint: "sdk-cli" }, agent("OK")];
    for (const name of ["a", "b", "c"])
      talk(name, headless(`Review the staged changes, and be brief about commit ${name}.`));
    talk("d", headless("Use pnpm from now on."));
    expect(await wordsFound(root)).toEqual(["Use pnpm from now on."]);
  });

  test("results are matched to calls by id, so that a secret file's output stays withheld", async () => {
    const { talk, study } = await shop();
    const calls = [call({ command: "cat .env; exit 1" }, "one"), call({ command: "make" }, "two")];
    talk("a", [
      user("Go"),
      ...calls,
      result("host inner-host", true, "one"),
      result("no rule", true, "two"),
      user("not that"),
    ]);
    const { sent } = await study({ "not that": { rule: "Do not.", look: true } });
    expect([sent.includes("TOOL ERROR: no rule"), sent.includes("inner-host")]).toEqual([true, false]);
  });

  test("a refusal that comes after a run on the waiting turn is read", async () => {
    const { talk, study, view } = await shop();
    const waiting = [user("Install it"), call({ command: "npm i" })];
    talk("a", waiting);
    await study({});
    talk("a", [...waiting, refusal("we use pnpm")]);
    expect((await study({ "we use pnpm": "Use pnpm." })).sent).toContain("1 [refusing Bash npm i] we use pnpm");
    expect((await view()).proposals).toHaveLength(1);
  });

  test("unknown records and a half-written line are skipped and counted", async () => {
    const { talk, root } = await shop();
    appendFileSync(talk("a", [user("Hi"), { type: "novelty" }, ran("ls", "a")]), 'null\n[1]\n{"type":"user","mess');
    expect(await overview(root)).toMatchObject({
      conversations: [{ messages: ["Hi"] }],
      leftOut: [{ count: 4, what: "record" }],
    });
  });

  test.each([
    '{"themes": []}',
    '{"decisions": [{"themes": [1]}]}',
    '{"key_insight": "Use pnpm.", "bullet_tags": []}',
    '```json\n{"reasoning": "", "operations": []}\n```',
  ])("this product's own call, answered with %j, teaches nothing", async (reply) => {
    const { talk, root } = await shop();
    talk("a", [user("1 use pnpm"), agent(reply)]);
    expect(await overview(root)).toMatchObject({
      conversations: [],
      leftOut: [{ reason: expect.stringContaining("own") }],
    });
  });
});

describe("Codex", () => {
  async function codexShop() {
    const space = await shop();
    const rollout = (id, meta, payloads, at) =>
      writeRollout(
        join(space.home, ".codex/sessions", `${id}.jsonl`),
        { id, cwd: space.root, ...meta },
        payloads.flat(),
        at,
      );
    return { ...space, rollout };
  }

  test.each(["## My request:", "## My request for Codex:"])(
    "editor context that ends in %j is not the user's",
    async (heading) => {
      const { root, rollout } = await codexShop();
      rollout(
        "a",
        {},
        codexTurn(`# Files mentioned by the user:\n\n## Selection\nconst key = 1;\n\n${heading}\nRename it`),
      );
      expect(await wordsFound(root)).toEqual(["Rename it"]);
    },
  );

  test("the prompt of `codex exec` and a sub-agent's are not the user's", async () => {
    const { root, rollout } = await codexShop();
    rollout("a", { source: "exec" }, [codexTurn("Always be terse."), codexTurn("no, use pnpm")]);
    rollout("b", { source: { subagent: "review" } }, codexTurn("Never guess."));
    expect(await wordsFound(root)).toEqual(["no, use pnpm"]);
  });

  test("a fork that replays its parent with new times is read once", async () => {
    const { root, rollout } = await codexShop();
    const parent = [codexTurn("Start"), codexTurn("yes"), codexTurn("yes")];
    rollout("a", {}, parent);
    rollout("b", { forked_from_id: "a" }, [...parent, codexTurn("More")], "2020-03-01T00:00:00.000Z");
    expect((await overview(root)).conversations).toMatchObject([{ messages: ["Start", "yes", "yes", "More"] }]);
  });

  test("a slow command's late output belongs to that command", async () => {
    const { study, rollout } = await codexShop();
    const output = (call_id, output) => ({ type: "function_call_output", call_id, output });
    rollout("a", {}, [
      codexTurn("Go"),
      { type: "function_call", call_id: "1", name: "exec_command", arguments: '{"cmd": "cat .env; sleep 30; exit 1"}' },
      output("1", "Process running with session ID 7\nOutput:\n"),
      { type: "function_call", call_id: "2", name: "write_stdin", arguments: '{"session_id": 7}' },
      output("2", "Process exited with code 1\nOutput:\nhost inner-host"),
      codexTurn("not that"),
    ]);
    const { sent } = await study({ "not that": { rule: "Do not.", look: true } });
    expect([sent.includes("exit 1\nTOOL ERROR\n"), sent.includes("inner-host")]).toEqual([true, false]);
  });

  test.each([
    ['Process exited with code 0\nOutput:\n{"name": "Ann", "exit_code": 1}', "success"],
    ["Script completed\nOutput:\nAnn\nExit code: 1", "success"],
    ["Exit code: 2\nWall time: 0 seconds\nOutput:\nAnn", "error"],
    ['{"output":"Ann","metadata":{"exit_code":1}}', "error"],
    ['Script completed\nOutput:\n{"wall_time_seconds":0.1,"exit_code":1,"output":"Ann"}', "error"],
  ])("the output %j is a %s, whatever its own text says", (output, kind) => {
    const [step] = codex.createReader().read({ payload: { type: "function_call_output", output } });
    expect([step.kind, step.text]).toEqual([kind, kind === "error" ? "Ann" : undefined]);
  });
});

test.skipIf(process.platform !== "linux")(
  "Copilot Chat's log of changes is replayed, without VS Code's own requests",
  async () => {
    const { home, root, study } = await shop();
    const storage = join(home, ".config/Code/User/workspaceStorage/abc");
    put(join(storage, "workspace.json"), JSON.stringify({ folder: pathToFileURL(root) }));
    const request = (requestId, text) => ({
      requestId,
      timestamp: 1580515200000,
      message: { text },
      response: [{ value: "Draft" }],
    });
    const terminal = (type, original) => ({
      kind: "toolInvocationSerialized",
      isConfirmed: { type },
      toolSpecificData: { commandLine: { original } },
    });
    const changes = [
      { kind: 0, v: { requests: [request("r1", "Install it")] } },
      { kind: 2, k: ["requests", 0, "response"], i: 0, v: [terminal(0, "npm i"), terminal(5, "yarn")] },
      {
        kind: 2,
        k: ["requests"],
        v: [request("r2", "Use pnpm"), { ...request("r3", "private output"), isSystemInitiated: true }],
      },
      { kind: 1, k: ["requests", 1, "vote"], v: 0 },
      { kind: 1, k: ["requests", "__proto__", "polluted"], v: 1 },
    ];
    put(join(storage, "chatSessions", "s.jsonl"), jsonl(changes));
    const { sent } = await study({ "Use pnpm": { rule: "Prefer pnpm.", look: true } });
    expect(sent).toContain("AGENT RAN: npm i\nUSER REFUSED THAT\nAGENT RAN: yarn\nUSER REFUSED THAT\nUSER: Use pnpm");
    expect(sent).toContain("3 [rating] unhelpful");
    expect([sent.includes("private output"), [].polluted]).toEqual([false, undefined]);
  },
);

test("the real CLIs' samples hold their user's words once, and nothing of the CLIs' own", async () => {
  const { home, root } = await shop();
  installSamples(home, root);
  const { conversations } = await overview(root);
  const words = conversations.flatMap(({ messages }) => messages);
  expect([conversations.length, words.filter((text) => text.includes("never edit files")).length]).toEqual([14, 2]);
  expect(words.join("\n")).not.toMatch(
    /being continued from|local-command|Find how tests are run|Review src\/cart.js for bugs/,
  );
});
