// The world changing under a run, and state that ages.
import { chmodSync, renameSync, rmSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { accept } from "../../src/app/proposals/decisions";
import { requestToResume } from "../../src/app/runs/past-runs";
import { chatLog } from "../../src/transcripts/chat-log";
import { claudeCode } from "../../src/agents/claude/reader";
import { codex } from "../../src/agents/codex/reader";
import { copilotChat } from "../../src/agents/copilot/chat-reader";
import { readTranscript } from "../../src/transcripts/conversation";
import { copilotEvents } from "../../src/agents/copilot/events-reader";
import { episodeAt } from "../../src/transcripts/messages";
import { folder } from "../support/folder";
import { repository } from "../support/git";
import { jsonl, region } from "../support/playbooks";
import { repeat, ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const FILES = { "system.md": "# Own\n", "train.jsonl": tasksOn("t", ["ant", "bee", "cat", "ant"]) };
const SEQUENTIAL = { concurrency: 1, mode: "online" };

function onSecondReflection(action) {
  let reflections = 0;
  return scriptedModel({ reflector: (_, usual) => (++reflections === 2 && action(), usual()) });
}

test.each([
  ["deleted", ({ path }) => rmSync(path("system.md"))],
  ["renamed", ({ path }) => renameSync(path("system.md"), path("other.md"))],
])("a file that is %s during a run pauses it, and is not made again", async (_, action) => {
  const space = await workspace(FILES);
  const model = onSecondReflection(() => action(space));
  await expect(space.run(model, SEQUENTIAL)).rejects.toThrow(/system.md does not exist/);
  expect(() => space.text()).toThrow(/ENOENT/);
  space.write("system.md", "# Own\n");
  await space.run(model, { request: requestToResume(await space.project.readState()) });
  expect([(await space.view()).proposals.length, model.prompts("reflector").length]).toEqual([3, 4]);
});

test("a branch switch during a run keeps both that branch's bullets and the run's", async () => {
  const { root, run, project, view, write } = await workspace(FILES);
  const { git, commit } = repository(root);
  commit();
  git("checkout", "-b", "other");
  write("system.md", region("[misc-00001] helpful=5 harmful=0 :: Theirs."));
  commit();
  git("checkout", "main");
  await run(
    onSecondReflection(() => git("checkout", "other")),
    SEQUENTIAL,
  );
  await accept(project, "all");
  const { bullets, problems } = await view();
  expect([bullets.map(({ helpful, content }) => `${helpful} ${content}`), problems]).toEqual([
    ["5 Theirs.", `1 ${ruleFor("ant")}`, `0 ${ruleFor("bee")}`, `0 ${ruleFor("cat")}`],
    [],
  ]);
});

test("a read-only file is not replaced, and its proposal stays", async () => {
  const { project, propose, path, view } = await workspace(FILES);
  await propose(["A."]);
  chmodSync(path("system.md"), 0o444);
  await expect(accept(project, "all")).rejects.toThrow(/read-only/);
  expect((await view()).proposals).toHaveLength(1);
});

test("old runs lose their details, and no vote or proposal", async () => {
  const { run, project, view, storedState } = await workspace({
    "system.md": "",
    "train.jsonl": tasksOn("first", repeat(["ant"], 30)),
    "test.jsonl": tasksOn("t", ["ant"]),
  });
  await run(scriptedModel(), SEQUENTIAL);
  const before = await view();
  for (let count = 2; count < 60; count++) await run(scriptedModel(), { kind: "evaluate" });
  const { size } = statSync(project.ledger.path);
  await run(scriptedModel(), { kind: "evaluate" });
  expect([await view(), statSync(project.ledger.path).size < size, storedState().includes("first29: what")]).toEqual([
    before,
    true,
    false,
  ]);
  await run(scriptedModel(), SEQUENTIAL);
  expect((await view()).proposals[0].helpful).toBe(30);
});

test("no record, however odd, breaks a transcript reader", async () => {
  const { path, write } = folder();
  const names =
    "type kind k v i message content text role payload item attachment files requests response feedback messages uuid timestamp is_error input output data parts tool_calls function toolUseResult answers operation git".split(
      " ",
    );
  const words =
    "user assistant attachment instructions tool_result tool_use text message user_message function_call function_call_output session_meta requests constructor queue-operation enqueue tool user.message".split(
      " ",
    );
  const { record } = fc.letrec((tie) => ({
    record: fc.dictionary(fc.constantFrom(...names), tie("value"), { minKeys: 2, maxKeys: 9 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...words, 0, 1, 2, -1, 1e300, null, true),
      fc.constantFrom(...words),
      tie("record"),
      fc.array(tie("value"), { maxLength: 2 }),
    ),
  }));
  const start = [
    {
      type: "user",
      uuid: "u",
      role: "user",
      content: "Hi",
      message: { content: "Hi" },
      payload: { type: "user_message", message: "Hi" },
      kind: 0,
      v: { requests: [{ requestId: "r" }] },
    },
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.array(record, { maxLength: 8 }),
      fc.constantFrom(claudeCode, codex, copilotChat, copilotEvents, chatLog),
      async (records, format) => {
        write("t.jsonl", jsonl([...start, ...records]));
        const {
          conversations,
          records: read,
          skipped,
        } = await readTranscript({ path: path("t.jsonl"), format }, "2020");
        const texts = conversations.flatMap((conversation) =>
          conversation.steps.flatMap((_, index) => episodeAt(conversation, index).remarks.map(({ text }) => text)),
        );
        expect([read + skipped, texts.filter((text) => typeof text !== "string")]).toEqual([records.length + 1, []]);
      },
    ),
  );
});
