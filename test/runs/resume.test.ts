import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeRun, lastRun, requestToResume, unfinishedRuns } from "../../src/app/runs/past-runs";
import { readReview } from "../../src/app/proposals/views";
import { buildReport } from "../../src/app/runs/report";
import { journalPath } from "../../src/store/state-folder";
import { BARE_PATH } from "../support/agent-clis";
import { cli } from "../support/cli";
import { completion, endpoint, failure } from "../support/endpoint";
import { repository } from "../support/git";
import { jsonl, region } from "../support/playbooks";
import { codeOf, repeat, ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"];
const SEQUENTIAL = { concurrency: 1, batchSize: 1 };
const FILES = { "system.md": "# Own\n", "train.jsonl": tasksOn("train", WORDS), "test.jsonl": tasksOn("test", WORDS) };

/** Runs until the `count`th call of a role, which Stop cuts short. */
async function stopAt(space, role, count, options = {}, overrides = {}) {
  const stop = new AbortController();
  const model = scriptedModel({
    ...overrides,
    [role](request, usual) {
      if (model.prompts(role).length < count) return overrides[role]?.(request, usual) ?? usual();
      stop.abort();
      throw stop.signal.reason;
    },
  });
  const end = await space.run(model, { ...SEQUENTIAL, ...options, signal: stop.signal });
  expect(end.outcome).toBe("stopped");
  return end;
}

const resume = async (space, model = scriptedModel(), which = {}) =>
  space.run(model, { request: requestToResume(await space.project.readState(), which) });

test("a stopped run is still offered after an evaluation, until another of its kind takes its place", async () => {
  const space = await workspace(FILES);
  const offered = async (like) => unfinishedRuns(await space.project.readState(), like).map(({ id }) => id);
  const { id } = await stopAt(space, "reflector", 2);
  await space.run(scriptedModel(), { kind: "evaluate" });
  expect([await offered(), await offered("study"), await offered("evaluate")]).toEqual([[id], [id], []]);
  expect(requestToResume(await space.project.readState()).resumes).toBe(id);

  await space.run(scriptedModel());
  expect(await offered()).toEqual([]);
  await expect(resume(space)).rejects.toThrow("no unfinished run");
  expect(await resume(space, scriptedModel(), { id })).toMatchObject({ id, outcome: "completed" });
});

test("a run that was resumed elsewhere meanwhile is not carried out twice", async () => {
  const space = await workspace(FILES);
  await stopAt(space, "reflector", 2);
  const request = requestToResume(await space.project.readState());
  await resume(space);
  await expect(space.run(scriptedModel(), { request })).rejects.toThrow("no unfinished run");
});

test("a resumed run has the report of one that never stopped, and keeps the time at which it started", async () => {
  const [whole, broken] = [await workspace(FILES), await workspace(FILES)];
  const expected = await buildReport(whole.project, (await whole.run(scriptedModel(), SEQUENTIAL)).id);
  const { id } = await stopAt(broken, "reflector", 5);
  const { at } = lastRun(await readReview(broken.project));
  await resume(broken);
  const report = await buildReport(broken.project, id);
  expect(report.points.map(({ bullets }) => bullets)).toEqual([1, 2, 3, 4, 5, 6]);
  expect([report.points, report.roles]).toEqual([expected.points, expected.roles]);
  expect(report.run).toMatchObject({ at, outcome: "completed", message: undefined });
});

test("a resumed proof counts the tokens of the attempts that it replays", async () => {
  const files = { "system.md": region(`[misc-00001] ${ruleFor("ant")}`), "test.jsonl": tasksOn("t", repeat(WORDS, 8)) };
  const [whole, broken] = [await workspace(files), await workspace(files)];
  const proof = { kind: "prove", repeats: 1 };
  const { facts } = await whole.run(scriptedModel(), proof);
  await stopAt(broken, "generator", 12, proof);
  expect(facts.extraTokens).toBeGreaterThan(0);
  expect((await resume(broken)).facts).toEqual(facts);
});

test("after a target is corrected, what was learned from it is withdrawn and learned again, and nothing else", async () => {
  const task = (word, target) => ({ id: word, question: `what about ${word}?`, target });
  const tasksWith = (target) => jsonl([task("ant", target), task("bee", codeOf("bee")), task("cat", codeOf("cat"))]);
  const space = await workspace({ "system.md": "# Own\n", "train.jsonl": tasksWith("wrong-code") });
  const reflector = ({ user }) => ({
    key_insight: `For ${/about (\w+)\?/.exec(user)[1]}, say ${/wrong-code|code-of-\w+/.exec(user)[0]}.`,
  });
  await stopAt(space, "reflector", 3, { mode: "online" }, { reflector });
  space.write("train.jsonl", tasksWith(codeOf("ant")));

  const model = scriptedModel({ reflector });
  const { message } = await resume(space, model);
  const { proposals, rejections } = await space.view();
  expect(proposals.map(({ content }) => content).sort()).toEqual(["ant", "bee", "cat"].map(ruleFor));
  expect(rejections).toMatchObject([{ content: "For ant, say wrong-code.", restorable: true }]);
  expect(model.requests.filter(({ user }) => user.includes("about bee"))).toEqual([]);
  expect(message).toBe("Made 3 calls again, since a task or a model had changed.");
});

test("after a rubric is corrected, the answer is judged again but not given again", async () => {
  const tasksWith = (rubric) => jsonl(WORDS.slice(0, 2).map((word) => ({ question: `what about ${word}?`, rubric })));
  const space = await workspace({ "system.md": "# Own\n", "test.jsonl": tasksWith("Be rude.") });
  const judge = ({ system, user }) => ({ score: Number((system + user).includes("Be polite.")) });
  await stopAt(space, "judge", 2, { kind: "evaluate" }, { judge });
  space.write("test.jsonl", tasksWith("Be polite."));
  const model = scriptedModel({ judge });
  expect((await resume(space, model)).scores.testBefore.value).toBe(1);
  expect(model.prompts("generator")).toEqual([]);
});

/** An evaluation by the model "weak", which gets nothing right, paused after its first call. */
async function pausedEvaluation(task = { target: "yes" }) {
  const server = await endpoint(({ body }) =>
    completion(JSON.stringify({ final_answer: body.model === "weak" ? "no" : "yes" })),
  );
  const tasks = jsonl(["a", "b", "c"].map((question) => ({ question, ...task })));
  const space = await workspace({ "system.md": "# Own\n", ".ace/tasks/test.jsonl": tasks });
  const evaluate = (...flags) =>
    cli(space.root, ["eval", "--base-url", server.baseUrl, "--json", "--yes", ...flags], { PATH: BARE_PATH });
  await evaluate("--model", "weak", "--concurrency", "1", "--spending-cap", "1");
  const { id, outcome } = lastRun(await readReview(space.project));
  expect([outcome, server.requests.length]).toEqual(["capped", 1]);
  return { ...space, id, server, resumeWith: (...flags) => evaluate("--resume", "--spending-cap", "99999", ...flags) };
}

test.each([
  ["the same model", ["--model", "weak"], 0, { weak: 3 }],
  ["another model", ["--model", "strong"], 1, { weak: 1, strong: 3 }],
  ["an agent", ["--agent-command", "echo yes"], 1, { weak: 1, command: 3 }],
])("resumed with %s, a score is of that Generator alone", async (_, flags, score, calls) => {
  const { project, id, resumeWith } = await pausedEvaluation();
  expect((await resumeWith(...flags)).json).toMatchObject({ score, scored: 3 });
  const { roles } = await buildReport(project, id);
  expect(Object.fromEntries(roles.map(({ model, calls }) => [model, calls]))).toEqual(calls);
});

test.each([
  ["the same model", ["--model", "weak"], 0, 3],
  ["an agent", ["--agent-command", "echo yes"], 1, 1],
])("a journal of an earlier release resumes with %s", async (_, flags, score, requests) => {
  const { root, id, server, resumeWith } = await pausedEvaluation();
  const path = journalPath(root, id);
  writeFileSync(path, readFileSync(path, "utf8").replace(/^.*"sitting".*\n|"basis":"\w+",/gm, ""));
  expect([(await resumeWith(...flags)).json.score, server.requests.length]).toEqual([score, requests]);
});

test("after a check is corrected, it is run again", async () => {
  const tasksWith = (check) => jsonl(["a", "b"].map((question) => ({ question, check })));
  const space = await workspace({ "system.md": "# Own\n", "test.jsonl": tasksWith("exit 1") });
  const overrides = { generator: () => ({ final_answer: "yes" }) };
  const { id } = await space.run(scriptedModel(overrides), { kind: "evaluate" });
  // The run is left as a kill just before its end would leave it.
  const { started } = (await space.project.ledger.read()).runs.get(id);
  await space.project.transact(({ append }) => append([started]));
  space.write("test.jsonl", tasksWith("exit 0"));
  const model = scriptedModel(overrides);
  expect([(await resume(space, model)).scores.testBefore.value, model.requests]).toEqual([1, []]);
});

test("a note whose run failed is taught by --resume", async () => {
  const operations = [{ type: "ADD", section: "others", content: "Be brief." }];
  const server = await endpoint(() =>
    server.requests.length === 1 ? failure(401, "No key") : completion(JSON.stringify({ operations })),
  );
  const { root } = await workspace({ "system.md": "# Own\n" });
  const teach = (word) => cli(root, ["teach", word, "--base-url", server.baseUrl, "--model", "m", "--json"]);
  expect((await teach("Brevity.")).code).toBe(1);
  expect((await teach("--resume")).json.proposals).toMatchObject([{ content: "Be brief." }]);
  expect(server.requests[1].raw).toContain("Brevity.");
});

test("a test command from stored state is shown before it runs", async () => {
  const server = await endpoint(() => completion("{}"));
  const { root, write, project } = await workspace({ "system.md": "", "lib.js": "" });
  const { commit } = repository(root);
  commit();
  write("lib.js", "1");
  write("lib.test.js", "1");
  commit();
  const source = { command: "echo planted" };
  const started = { id: "m", kind: "mine", pid: 2 ** 22, source, settings: {}, votesOnly: false, models: {}, at: "" };
  await project.transact(({ append }) => append([{ type: "run-started", ...started }]));
  const command = ["mine", "--resume", "--base-url", server.baseUrl, "--model", "m"];
  expect(await cli(root, command, { PATH: BARE_PATH })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("echo planted\nAgree with --yes"),
  });
});

test("a promotion is not resumed, since its line may hold another rule by then", () => {
  const started = { id: "p", kind: "promote", pid: 2 ** 22, models: {}, at: "" };
  expect(describeRun({ started })).toMatchObject({ outcome: "interrupted", resumable: false });
});
