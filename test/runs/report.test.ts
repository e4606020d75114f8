import { expect, test } from "vitest";
import { lastRun, requestToResume } from "../../src/app/runs/past-runs";
import { readReview } from "../../src/app/proposals/views";
import { buildReport } from "../../src/app/runs/report";
import { CallFailed } from "../../src/base/errors";
import { describeOutcome } from "../../src/protocol/run-wording";
import { cli, startCli } from "../support/cli";
import { completion, endpoint } from "../support/endpoint";
import { scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const FILES = { "system.md": "# Own\n", "test.jsonl": tasksOn("test", ["ant", "bee", "cat"]) };
const EVALUATE = { kind: "evaluate", concurrency: 1 };
const unavailable = () => Promise.reject(new CallFailed("503 Service Unavailable", { retryAfterMs: 0 }));

test("a run in this process is in progress, with its calls so far, and cannot be resumed", async () => {
  const { run, project } = await workspace(FILES);
  let seen;
  const model = scriptedModel({
    async generator(_, usual) {
      const state = await project.readState();
      const listed = lastRun(await readReview(project));
      seen = { listed, report: await buildReport(project, listed.id) };
      expect(() => requestToResume(state)).toThrow("still going");
      return usual();
    },
  });
  await run(model, EVALUATE);
  expect(describeOutcome(seen.listed)).toBe("Evaluation in progress");
  expect(seen.listed).toMatchObject({ outcome: "running", resumable: false, usage: { calls: 2 } });
  expect(seen.report.run).toMatchObject({ outcome: "running", usage: seen.listed.usage });
});

test("a killed run shows the calls that it made, in its report and in the history", async () => {
  const server = await endpoint(() => (server.requests.length < 3 ? completion('{"final_answer": "a"}') : undefined));
  const { root, project } = await workspace(FILES);
  const command = ["eval", "--test", "test.jsonl", "--concurrency", "1", "--base-url", server.baseUrl, "--model", "m"];
  const { child, done } = startCli(root, command);
  await expect.poll(() => server.requests.length, { timeout: 30_000 }).toBe(3);
  const { id } = lastRun(await readReview(project));
  const history = async () => (await cli(root, ["history", "--json"])).json.entries;
  expect(await history()).toMatchObject([{ outcome: "elsewhere", resumable: false }]);
  child.kill("SIGKILL");
  await done;

  const { run } = await buildReport(project, id);
  expect(run).toMatchObject({ outcome: "interrupted", resumable: true, usage: { calls: 2 } });
  expect(await history()).toMatchObject([{ outcome: "interrupted", resumable: true, usage: run.usage }]);
});

test("a call that is retried is not a failed call, in the report or in the summary", async () => {
  const { run, project } = await workspace(FILES);
  const model = scriptedModel({
    generator: ({ user, sampled }, usual) => (user.includes("cat") || !sampled ? unavailable() : usual()),
  });
  const { id, usage } = await run(model, EVALUATE);
  expect(usage).toMatchObject({ calls: 2, failedCalls: 1 });
  expect((await buildReport(project, id)).roles).toMatchObject([{ ...usage, retriedCalls: 5 }]);
});

test("a call that fails, and succeeds after a resume, is no longer failed", async () => {
  const { run, project } = await workspace(FILES);
  await expect(run(scriptedModel({ generator: unavailable }), EVALUATE)).rejects.toThrow("503");
  const { id, usage, message } = await run(scriptedModel(), { request: requestToResume(await project.readState()) });
  expect({ ...usage, message }).toMatchObject({ calls: 3, failedCalls: 0, message: undefined });
  expect((await buildReport(project, id)).roles).toMatchObject([{ ...usage, retriedCalls: 12 }]);
});
