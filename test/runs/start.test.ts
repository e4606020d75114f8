import { expect, onTestFinished, test, vi } from "vitest";
import { requestToResume } from "../../src/app/runs/past-runs";
import { Progress } from "../../src/app/runs/progress";
import { startRun } from "../../src/app/runs/start";
import { readSettings } from "../../src/engine/settings";
import { jsonl, region } from "../support/playbooks";
import { ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const TASKS = { "train.jsonl": tasksOn("train", ["bee"]), "dev.jsonl": tasksOn("dev", ["ant"]) };
const KNOWS_ANT = { "system.md": region(`[misc-00001] ${ruleFor("ant")}`), ...TASKS };

const request = (kind, source, settings = {}) => ({
  kind,
  source,
  settings: readSettings((name) => settings[name]),
  votesOnly: false,
});

/** It fails on any question that `answers` does not expect. */
function scriptedFrontEnd({ project }, answers = {}, model = scriptedModel()) {
  const [asked, agreed, views, stop] = [[], new Set(), [], new AbortController()];
  const questions = Object.entries(answers).map(([name, answer]) => [
    name,
    async (question) => (asked.push({ [name]: question }), answer(question)),
  ]);
  return {
    asked,
    views,
    stop,
    model,
    questions: Object.fromEntries(questions),
    consents: { has: (_, key) => agreed.has(key), add: async (_, keys) => keys.forEach((key) => agreed.add(key)) },
    projectFor: () => project,
    agent: () => undefined,
    review: async () => "start",
    connect: async () => ({ model, modelNames: { generator: "m" }, destination: "there" }),
    supervise: (work) => work({ signal: stop.signal, onProgress: (view) => views.push(view()) }),
  };
}

test.each([
  ["cancel", undefined, false],
  ["votes-only", "completed", false],
  ["raise", "completed", true],
])("over budget, the answer %s decides how the run goes on", async (answer, outcome, curates) => {
  const frontEnd = scriptedFrontEnd(await workspace(KNOWS_ANT), { overBudget: () => answer });
  const end = await startRun(request("evolve", { train: "train.jsonl" }, { tokenBudget: 1 }), frontEnd);
  expect(frontEnd.asked).toMatchObject([{ overBudget: { largerBudget: 1000, canOnlyVote: true } }]);
  expect([end?.outcome, frontEnd.model.prompts("curator").length > 0]).toEqual([outcome, curates]);
});

test("nothing is sent before consent, a preview asks again, and consent is asked for once", async () => {
  const choices = ["cancel", "preview", "send"];
  const frontEnd = scriptedFrontEnd(await workspace(KNOWS_ANT), { send: () => ({ choice: choices.shift() }) });
  const previews = [];
  frontEnd.showPreview = async (text) => previews.push([text, frontEnd.model.requests.length]);
  const teach = (note) => startRun(request("teach", { note }), frontEnd);
  expect(await teach("Be brief.")).toBeUndefined();
  await teach("Be brief.");
  await teach("Be kind.");
  expect(previews).toEqual([[expect.stringContaining("Be brief."), 0]]);
  expect([frontEnd.asked.length, frontEnd.model.requests.length]).toEqual([3, 2]);
});

test("only commands that the user has not seen are asked about, and a refusal runs nothing", async () => {
  const checks = (...commands) => jsonl(commands.map((check) => ({ question: `what about ant? ${check}`, check })));
  const space = await workspace({ "system.md": "", "test.jsonl": checks("exit 0") });
  const frontEnd = scriptedFrontEnd(space, { runCommands: ([first]) => first === "exit 0" });
  const evaluate = () => startRun(request("evaluate", { test: "test.jsonl" }), frontEnd);
  await evaluate();
  space.write("test.jsonl", checks("exit 0", "exit 1"));
  expect(await evaluate()).toBeUndefined();
  expect(frontEnd.asked).toEqual([{ runCommands: ["exit 0"] }, { runCommands: ["exit 1"] }]);
  expect(frontEnd.model.requests).toHaveLength(1);
});

test("a run says that it waits, Stop ends the wait, and once it is answered a resume does not ask again", async () => {
  const space = await workspace(KNOWS_ANT);
  const resume = async (frontEnd) => startRun(requestToResume(await space.project.readState()), frontEnd);
  const silent = scriptedFrontEnd(space, { perfectDev: () => new Promise(() => {}) });
  const running = startRun(request("evolve", { train: "train.jsonl", dev: "dev.jsonl" }), silent);
  await expect.poll(() => silent.asked.length).toBe(1);
  expect(silent.views.at(-1)).toMatchObject({ isWaiting: true, activity: "Waiting for you", secondsLeft: undefined });
  silent.stop.abort();
  expect((await running).outcome).toBe("stopped");

  const stopping = scriptedModel({ reflector: (_, usual) => (willing.stop.abort(), usual()) });
  const willing = scriptedFrontEnd(space, { perfectDev: () => true }, stopping);
  expect((await resume(willing)).outcome).toBe("stopped");
  expect((await resume(scriptedFrontEnd(space))).outcome).toBe("completed");
});

test("a run with no Generator takes no agent", async () => {
  const space = await workspace(KNOWS_ANT);
  const frontEnd = { ...scriptedFrontEnd(space), agent: () => ({ agent: "command", command: "echo" }) };
  const { id } = await startRun(request("tidy", { model: "none" }), frontEnd);
  expect((await space.project.ledger.read()).runs.get(id).started.models).toEqual({});
});

test("the time that the user takes is no part of the forecast", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const progress = new Progress("harness", {});
  progress.note({ type: "planned", steps: 1, work: 4 });
  progress.note({ type: "call", role: "generator", usage: { inputTokens: 1, cachedTokens: 0, outputTokens: 1 } });
  progress.note({ type: "progress", work: 2 });
  vi.advanceTimersByTime(6000);
  const before = progress.view().secondsLeft;
  progress.beginWaiting();
  vi.advanceTimersByTime(600_000);
  const during = progress.view().secondsLeft;
  progress.endWaiting();
  expect([before, during, progress.view().secondsLeft]).toEqual([6, undefined, 6]);
});
