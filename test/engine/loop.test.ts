import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { accept, reject } from "../../src/app/proposals/decisions";
import { lastRun, requestToResume } from "../../src/app/runs/past-runs";
import { readReview } from "../../src/app/proposals/views";
import { CallFailed } from "../../src/base/errors";
import { FAKE_KEY, jsonl, region } from "../support/playbooks";
import { repeat, ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const OWN = "# Codes\n\nAnswer with the code.\n";
const WORDS = ["ant", "bee", "cat", "dog"];
const SEQUENTIAL = { concurrency: 1, batchSize: 1 };
const fail = () => Promise.reject(new CallFailed("Boom.", { retryAfterMs: 0 }));

const world = ({ file = OWN, ...splits }) =>
  workspace({
    "system.md": file,
    ...Object.fromEntries(Object.entries(splits).map(([split, words]) => [`${split}.jsonl`, tasksOn(split, words)])),
  });
const standings = async (view) =>
  Object.fromEntries((await view()).proposals.map(({ content, standing }) => [content.split(/[ ,]/)[1], standing]));
const withRules = (...rules) =>
  OWN +
  region(...rules.map((rule, index) => `[misc-${String(index + 1).padStart(5, "0")}] helpful=0 harmful=0 :: ${rule}`));

describe("offline", () => {
  test("99 train tasks are evaluated and kept, the file waits for the user, and Accept All gives the tested text", async () => {
    const { run, view, text, project } = await world({ train: repeat(WORDS, 99), dev: repeat(WORDS, 20), test: WORDS });
    const model = scriptedModel();
    const { scores } = await run(model);
    expect(scores).toMatchObject({
      devBefore: { value: 0 },
      devBest: { value: 1 },
      testBefore: { value: 0 },
      testAfter: { value: 1, scored: 4 },
    });
    expect(Object.values(await standings(view))).toEqual(Array(4).fill("recommended"));
    expect(text()).toBe(OWN);

    const learning = [...model.prompts("reflector"), ...model.prompts("curator")].join();
    expect(learning).not.toMatch(/dev\d+:|test\d+:/);
    expect(new Set(model.prompts("reflector").map((prompt) => /train\d+/.exec(prompt)[0])).size).toBe(99);
    await accept(project, "all");
    expect(model.requests.at(-1).system.startsWith(text().trimEnd())).toBe(true);
    expect(lastRun(await readReview(project)).stale).toBe(false);
  });

  test("once dev is known to be imperfect, the first batches go ahead of the other scoring", async () => {
    const { run } = await world({ train: repeat(WORDS, 8), dev: repeat(WORDS, 20), test: WORDS });
    const model = scriptedModel();
    await run(model, { concurrency: 4, batchSize: 4 });
    const splits = model.requests.map(({ user }) => /(train|dev|test)\d+:/.exec(user)?.[1]);
    expect(splits.slice(0, 8)).toEqual([...Array(4).fill("dev"), ...Array(4).fill("train")]);
  });

  test("bullets after the best version have no measured gain, and stay out of Accept All", async () => {
    const { run, view, project } = await world({ train: WORDS, dev: repeat(["ant", "emu"], 20), test: WORDS });
    const model = scriptedModel();
    await run(model, { ...SEQUENTIAL, evalSteps: 1, seed: 2 });
    const order = (await view()).proposals.map(({ content }) => content);
    const kept = order.indexOf(ruleFor("ant")) + 1;
    expect(kept).toBeLessThan(4);
    expect(Object.values(await standings(view))).toEqual(
      order.map((_, index) => (index < kept ? "recommended" : "no-gain")),
    );
    expect(await accept(project, "all")).toHaveLength(kept);
  });

  test("with 3 dev tasks that never move, lessons are offered as unvalidated", async () => {
    const { run, view } = await world({ train: repeat(WORDS, 14), dev: repeat(["emu"], 3) });
    await run(scriptedModel());
    expect((await view()).proposals).toMatchObject(Array(4).fill({ standing: "unvalidated", inAcceptAll: true }));
  });

  test("a rejection during the run holds from the next batch on, and overrides the best version", async () => {
    const { run, view, project } = await world({ train: repeat(["ant"], 6), dev: repeat(["ant"], 20), test: ["ant"] });
    let reflections = 0;
    const model = scriptedModel({
      reflector: async (_, usual) => (
        ++reflections === 3 && (await reject(project, ["misc-00001"], "Not so")),
        usual()
      ),
    });
    const { scores } = await run(model, { ...SEQUENTIAL, evalSteps: 1 });
    expect(scores).toMatchObject({ devBest: { value: 1 }, testAfter: { value: 0 } });
    expect((await view()).proposals).toEqual([]);
    expect(model.prompts("curator").at(-1)).toContain("by the reviewer: Not so");
  });

  test("the test score goes stale once the user chooses otherwise", async () => {
    const { run, project } = await world({ train: WORDS, test: WORDS });
    await run(scriptedModel());
    await accept(project, [{ proposal: "misc-00003" }]);
    expect(lastRun(await readReview(project)).stale).toBe(false);
    await reject(project, ["misc-00001"], "");
    expect(lastRun(await readReview(project)).stale).toBe(true);
  });

  test("when half of the dev calls fail, no score passes for complete and no best is chosen", async () => {
    const { run, view } = await world({ train: WORDS, dev: repeat(WORDS, 40) });
    const { scores, usage } = await run(
      scriptedModel({ generator: ({ user }, usual) => (/dev\d*[02468]:/.test(user) ? fail() : usual()) }),
    );
    expect(scores.devBest).toEqual({ value: null, scored: 20, errored: 20 });
    expect(usage.failedCalls).toBe(40);
    expect(new Set(Object.values(await standings(view)))).toEqual(new Set(["unvalidated"]));
  });

  test("a perfect dev score asks before spending more", async () => {
    const { run } = await world({ file: withRules(ruleFor("ant")), train: WORDS, dev: ["ant", "ant"], test: WORDS });
    const model = scriptedModel();
    expect(await run(model, { learnAnyway: false })).toMatchObject({ outcome: "declined" });
    expect(model.requests).toHaveLength(2);
  });

  test("the result does not depend on the order of replies", async () => {
    async function outcome(delayOf) {
      const { run, view } = await world({ train: repeat([...WORDS, "emu", "fox", "gnu"], 40), dev: repeat(WORDS, 20) });
      let calls = 0;
      const slow = async (_, usual) => (await sleep(delayOf(calls++)), usual());
      await run(scriptedModel({ generator: slow, reflector: slow, curator: slow }), { evalSteps: 10 });
      return (await view()).proposals;
    }
    expect(await outcome((call) => (call * 7) % 13)).toEqual(await outcome(() => 0));
  });
});

describe("online", () => {
  test("keeps the order, scores before learning, and leaves dev alone", async () => {
    const { run } = await world({ train: ["ant", "ant", "bee", "ant"], dev: WORDS });
    const model = scriptedModel();
    expect((await run(model, { ...SEQUENTIAL, mode: "online" })).scores).toEqual({
      online: { value: 0.5, scored: 4, errored: 0 },
    });
    expect(model.requests.map(({ role, user }) => role[0] + /(?:train|dev)(\d)/.exec(user)[1]).join(" ")).toBe(
      "g0 r0 g0 c0 g1 r1 g2 r2 g2 c2 g3 r3",
    );
  });

  test("withheld labels reach no prompt, also as a score or a retry", async () => {
    const { run } = await workspace({
      "system.md": OWN,
      "train.jsonl": jsonl([{ question: "what about ant?", target: "hidden-label" }]),
    });
    const model = scriptedModel();
    expect((await run(model, { mode: "online", labels: false })).scores.online.value).toBe(0);
    expect(model.requests.map(({ role }) => role)).toEqual(["generator", "reflector", "curator"]);
    expect(model.requests.map(({ user }) => user).join()).not.toMatch(/hidden-label|<verdict>|Failed/);
  });

  test("tasks with no labels teach, and give no score", async () => {
    const { run, view } = await workspace({
      "system.md": OWN,
      "tasks.jsonl": jsonl(WORDS.map((word) => ({ input: `what about ${word}?` }))),
    });
    expect((await run(scriptedModel(), { mode: "online" })).scores).toEqual({});
    expect((await view()).proposals).toHaveLength(4);
  });
});

describe("reflection and votes", () => {
  test("a retry sees only the latest diagnosis, and only the first attempt votes", async () => {
    const { run, view } = await world({ file: withRules("For ant, say wrong."), train: ["ant"] });
    let round = 0;
    const reflector = () => ({
      key_insight: `Hint ${++round}.`,
      bullet_tags: [{ id: "misc-00001", tag: round === 1 ? "Harmful" : "helpful" }],
    });
    const model = scriptedModel({ reflector });
    await run(model);
    expect(model.prompts("generator").map((prompt) => prompt.match(/Hint \d/g))).toEqual([
      null,
      ["Hint 1"],
      ["Hint 2"],
    ]);
    expect(model.prompts("curator")[0].match(/Hint \d/g)).toEqual(["Hint 3"]);
    expect((await view()).bullets).toMatchObject([{ helpful: 0, harmful: 1 }]);
  });

  test("the Reflector sets the two answers side by side, but a retry learns the right one only from the lesson", async () => {
    const { run } = await world({ train: ["ant"] });
    const insights = ["Think about ants.", ruleFor("ant")];
    const reflector = () => ({
      error_identification: "The answer is CODE-OF-ANT.",
      root_cause_analysis: "Codes are secret.",
      key_insight: insights.shift(),
    });
    const model = scriptedModel({ reflector });
    await run(model);
    expect(model.prompts("reflector")[0]).toContain('It answered "unknown", but the correct answer is "code-of-ant".');
    const [, first, second] = model.prompts("generator");
    expect(first).toMatch(/Codes are secret.*Think about ants/s);
    expect(first).not.toMatch(/code-of-ant/i);
    expect(second).toContain(ruleFor("ant"));
  });

  test("a diagnosis that only gives the answer away brings no retry", async () => {
    const { run } = await world({ train: ["ant"] });
    const model = scriptedModel({ reflector: () => ({ error_identification: "Say code-of-ant.", key_insight: "" }) });
    await run(model);
    expect(model.requests.map(({ role }) => role)).toEqual(["generator", "reflector"]);
  });

  test("five tasks in one batch give five votes, once, whatever the epoch or run", async () => {
    const { run, view } = await world({ file: withRules(ruleFor("ant")), train: repeat(["ant"], 5) });
    await run(scriptedModel(), { batchSize: 5, epochs: 2 });
    await run(scriptedModel());
    expect(await view()).toMatchObject({ bullets: [{ helpful: 5, harmful: 0 }], unsavedVotes: 5 });
  });

  test("of fifty bullets shown, only the tagged ones change", async () => {
    const { run, view } = await world({
      file: withRules("For ant, say wrong.", ...Array.from({ length: 49 }, (_, n) => `Rule ${n}.`)),
      train: ["ant"],
    });
    const tags = [
      { id: "misc-00001", tag: "harmful" },
      { id: "misc-00002", tag: "neutral" },
      { id: "misc-09999", tag: "helpful" },
      "junk",
    ];
    await run(scriptedModel({ reflector: () => ({ key_insight: "", bullet_tags: tags }) }));
    expect((await view()).bullets.filter(({ helpful, harmful }) => helpful + harmful > 0)).toMatchObject([
      { id: "misc-00001", harmful: 1 },
    ]);
  });

  test("no vote lands on an id that several bullets share", async () => {
    const { run, view } = await world({
      file: region("[misc-00001] A.", `[misc-00001] ${ruleFor("ant")}`, "[misc-00001] B."),
      train: ["ant"],
    });
    await run(
      scriptedModel({ reflector: () => ({ key_insight: "", bullet_tags: [{ id: "misc-00001", tag: "helpful" }] }) }),
    );
    expect((await view()).unsavedVotes).toBe(0);
  });

  test("a proposal that does more harm than good leaves the candidate and Accept All", async () => {
    const { run, view, propose } = await world({ train: repeat(["ant"], 3) });
    await propose(["For ant, say wrong."]);
    await run(scriptedModel(), SEQUENTIAL);
    expect((await view()).proposals).toMatchObject([
      { standing: "harmful", harmful: 1, inAcceptAll: false },
      { helpful: 2, inAcceptAll: true },
    ]);
  });
});

describe("curation", () => {
  test("loose spellings are understood", async () => {
    const { run, view } = await world({ train: ["ant"] });
    await run(
      scriptedModel({
        curator: () => ({ operations: [{ type: "add", section: "problem_solving_heuristics", content: "A." }] }),
      }),
    );
    expect((await view()).proposals).toMatchObject([
      { id: "prob-00001", section: "PROBLEM-SOLVING HEURISTICS", support: 1 },
    ]);
  });

  test("a large batch gets several Curator calls, and loses no lesson", async () => {
    const { run, view } = await world({ train: Array.from({ length: 30 }, (_, n) => `w${n}`) });
    await run(scriptedModel(), { batchSize: 30 });
    expect(await view()).toMatchObject({ proposals: Array(30).fill({ support: 1 }), rejections: [] });
  });

  test("curatorFrequency saves diagnoses up, and maxSteps ends the learning", async () => {
    const { run, view } = await world({ train: WORDS });
    const model = scriptedModel();
    await run(model, { ...SEQUENTIAL, curatorFrequency: 2, maxSteps: 3 });
    expect([model.prompts("curator").length, (await view()).proposals.length]).toEqual([2, 3]);
  });

  test("a Curator that always adds cannot pass a small budget, and the user hears of it", async () => {
    const { run, view, project } = await world({ train: Array.from({ length: 20 }, (_, n) => `w${n}`) });
    expect(await run(scriptedModel(), { tokenBudget: 100 })).toMatchObject({ overBudget: true });
    await accept(project, "all");
    const { tokens } = await view();
    expect(tokens).toBeGreaterThan(80);
    expect(tokens).toBeLessThanOrEqual(100);
  });

  test("a malformed reply is kept as a refusal", async () => {
    const { run, view } = await world({ train: ["ant"] });
    await run(scriptedModel({ curator: () => "I would add a rule." }));
    expect((await view()).rejections).toMatchObject([{ reason: expect.stringContaining("malformed") }]);
  });

  test("a key in a reply is stored nowhere", async () => {
    const { run, view, storedState } = await world({ train: ["ant"] });
    const content = `Log in with ${FAKE_KEY}.`;
    await run(
      scriptedModel({
        reflector: () => ({ key_insight: content }),
        curator: () => ({ operations: [{ type: "ADD", content }] }),
      }),
    );
    expect((await view()).rejections).toMatchObject([{ content: "Log in with [redacted].", restorable: false }]);
    expect(storedState()).not.toContain(FAKE_KEY.slice(-20));
  });
});

describe("failures", () => {
  test("a failed call is retried, and one that keeps failing teaches nothing", async () => {
    const { run, view } = await world({ train: ["ant", "bee"] });
    const generator = ({ user, sampled }, usual) => (user.includes("ant") || !sampled ? fail() : usual());
    const { scores, usage } = await run(scriptedModel({ generator }), { mode: "online" });
    expect([scores.online.errored, usage.failedCalls]).toEqual([1, 1]);
    expect((await view()).proposals.map(({ content }) => content)).toEqual([ruleFor("bee")]);
  });

  test.each(["generator", "reflector", "curator"])("a run in which every %s call fails is a failure", async (role) => {
    const { run, project } = await world({ train: WORDS });
    await expect(run(scriptedModel({ [role]: fail }))).rejects.toThrow(/failed( in a row)?\. Boom/);
    expect(lastRun(await readReview(project))).toMatchObject({ outcome: "failed", resumable: true });
  });

  test("a mistyped task path is named before any call", async () => {
    const { run } = await world({ train: WORDS });
    const model = scriptedModel();
    await expect(run(model, { request: { source: { train: "train.jsonl", test: "tset.jsonl" } } })).rejects.toThrow(
      /tset.jsonl does not exist/,
    );
    expect(model.requests).toEqual([]);
  });

  test.each(["stopped", "capped"])(
    "a run that was %s resumes to the same result, and pays for no call twice",
    async (outcome) => {
      const splits = { train: repeat(WORDS, 12), dev: repeat(WORDS, 20), test: WORDS };
      const [whole, broken] = [await world(splits), await world(splits)];
      const wholeRun = await whole.run(scriptedModel(), SEQUENTIAL);

      const stop = new AbortController();
      const model = scriptedModel({
        reflector: (_, usual) => (
          outcome === "stopped" && model.prompts("reflector").length === 7 && stop.abort(),
          usual()
        ),
      });
      expect(
        await broken.run(model, {
          ...SEQUENTIAL,
          signal: stop.signal,
          spendingCap: outcome === "capped" ? 10_000 : undefined,
        }),
      ).toMatchObject({ outcome });
      expect((await broken.view()).proposals.length).toBeGreaterThan(0);
      const request = requestToResume(await broken.project.readState());
      const resumed = await broken.run(model, {
        request: { ...request, settings: { ...request.settings, spendingCap: undefined } },
      });
      expect(resumed.scores).toEqual(wholeRun.scores);
      expect(model.requests).toHaveLength(wholeRun.usage.calls);
      expect(await broken.view()).toEqual(await whole.view());
    },
  );
});

test("a judge scores by the rubric, and Evaluate only scores", async () => {
  const { run } = await workspace({
    "system.md": OWN,
    "test.jsonl": jsonl([{ question: "what about ant?", rubric: "Be polite." }]),
  });
  const model = scriptedModel({ judge: ({ user }) => ({ score: user.includes("Be polite.") ? "0.5" : 0 }) });
  expect((await run(model, { kind: "evaluate" })).scores).toEqual({
    testBefore: { value: 0.5, scored: 1, errored: 0 },
  });
  expect(model.requests.map(({ role }) => role)).toEqual(["generator", "judge"]);
});
