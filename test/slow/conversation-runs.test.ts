// Histories and models of any size, poor replies, and what a later run pays for.
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { requestToResume } from "../../src/app/runs/past-runs";
import { CallFailed } from "../../src/base/errors";
import { cli } from "../support/cli";
import { answerPrompt, conversationRoles, shop } from "../support/conversation-model";
import { completion, endpoint, failure } from "../support/endpoint";
import { agent, corrected, CORRECTION, ran, RULE, user } from "../support/transcripts";

const promptOf = ({ body }) => body.messages.map(({ content }) => content).join("\n");
const chatter = (name, count) =>
  Array.from({ length: count }, (_, turn) => [
    user(`Change the heading of page ${name}-${turn}, and widen its first column.`),
    agent("OK"),
  ]).flat();

describe("a year of conversations", () => {
  const lessons = {
    "as a draft": { rule: "Open pull requests as drafts.", kind: "request" },
    "british please": "Spell the British way.",
    "american now": { rule: "Spell the American way.", reverses: "british please" },
    "heading of page": { rule: "Mind the headings.", kind: "request" },
    "you forgot the lint": "Run the linter before you push.",
  };
  const notes = Array.from({ length: 600 }, (_, number) => `- Module number${number} keeps its own settings file.\n`);
  const FILE = `${notes.slice(0, 300).join("")}- Run the linter before you push. You forgot it, lint first.\n${notes.slice(300).join("")}`;

  async function year() {
    const space = await shop(FILE);
    const extra = {
      1: "open it as a draft",
      2: "british please",
      6: "you forgot the lint",
      11: "american now",
      12: "push as a draft",
    };
    for (let month = 1; month <= 12; month++)
      space.talk(
        `m${month}`,
        [...chatter(month, 100), ...(extra[month] ? [user(extra[month])] : [])],
        `2020-${String(month).padStart(2, "0")}-01T00:00:00.000Z`,
      );
    return space;
  }
  const EXPECTED = {
    proposals: [
      { asked: 12 },
      { content: "Open pull requests as drafts.", asked: 2 },
      { content: "Spell the American way.", asked: 1 },
    ],
    ignored: [{ line: 300 }],
  };

  test("loses no theme in a context of 8,000 tokens, and reads its parts at once", async () => {
    const { study, view } = await year();
    const flight = { now: 0, most: 0 };
    async function reflector(_, usual) {
      flight.most = Math.max(flight.most, ++flight.now);
      await new Promise((resolve) => setTimeout(resolve, 100));
      flight.now--;
      return usual();
    }
    const { model, sent } = await study(lessons, { contextTokens: 8000, roles: { reflector } });
    expect(await view()).toMatchObject(EXPECTED);
    expect(new Set(sent.match(/^\d+ Change the heading.*/gm).map((line) => line.split("page")[1])).size).toBe(1200);
    expect(Math.max(...model.requests.map(({ system, user }) => system.length + user.length))).toBeLessThan(5000 * 4);
    expect(flight.most).toBeGreaterThan(1);
  });

  test.each([
    [
      "names its limit",
      (tokens) => failure(400, `This model's maximum context length is 8192 tokens. You sent ${tokens}.`),
    ],
    ["names none", () => failure(413, "Request too large")],
    ["cuts the prompt", () => completion('{"themes": []}', { usage: { prompt_tokens: 8192, completion_tokens: 5 } })],
    ["cuts the reply", () => completion('{"themes": [', { finish: "length" })],
  ])("finds the context of a server that %s", async (_, refuse) => {
    const { root, home, view } = await year();
    const server = await endpoint((request) => {
      const tokens = Math.ceil(promptOf(request).length / 4);
      return tokens > 8192 ? refuse(tokens) : completion(answerPrompt(promptOf(request), conversationRoles(lessons)));
    });
    const flags = ["--from", "transcripts", "--base-url", server.baseUrl, "--model", "m", "--yes", "--json"];
    const { json } = await cli(root, ["evolve", ...flags], { HOME: home });
    expect([json.outcome, json.usage.failedCalls]).toEqual(["completed", 0]);
    expect(await view()).toMatchObject(EXPECTED);
  });

  test("keeps what it has read when it is stopped, and a resumed run reads only the rest", async () => {
    const { study, view, project } = await year();
    const stop = new AbortController();
    let calls = 0;
    const reflector = (_, usual) => (++calls === 4 && stop.abort(), usual());
    const first = await study(lessons, {
      contextTokens: 8000,
      concurrency: 1,
      signal: stop.signal,
      roles: { reflector },
    });
    const second = await study(lessons, { request: requestToResume(await project.readState()) });
    expect([first.outcome, second.outcome, second.sent.includes("open it as a draft\n")]).toEqual([
      "stopped",
      "completed",
      true,
    ]);
    expect(second.model.prompts("reflector").join()).not.toContain("page 1-5,");
    expect(await view()).toMatchObject(EXPECTED);
  });
});

describe("a poor reply uses nothing up", () => {
  test.each([
    ["nonsense", { themes: [{ lesson: "Banana.", messages: [9999] }, { banana: 1 }] }],
    ["nothing at all", { themes: [] }],
  ])("%s from the Reflector", async (_, reply) => {
    const { talk, study, view } = await shop();
    talk("a", [...chatter("a", 40), user(CORRECTION)]);
    expect(await study(undefined, { roles: { reflector: () => reply } })).toMatchObject({
      isPartial: true,
      message: expect.stringContaining("no usable reply for 41 of 41 messages"),
    });
    await study();
    expect((await view()).proposals).toMatchObject([{ content: RULE }]);
  });

  test.each([
    ["a failure", () => Promise.reject(new CallFailed("Boom", { permanent: true })), "Boom"],
    ["prose", () => "I would add a rule.", "left 1 theme undecided"],
    ["nonsense", () => ({ decisions: [{ themes: [1], action: "add", content: "" }] }), "left 1 theme undecided"],
  ])("%s from the Curator", async (_, curator, warning) => {
    const { talk, study, view } = await shop();
    talk("a", corrected(CORRECTION));
    expect((await study(undefined, { roles: { curator } }).catch((error) => error)).message).toContain(warning);
    expect((await study()).model.requests.map(({ role }) => role)).toEqual(["curator"]);
    expect((await view()).proposals).toHaveLength(1);
  });

  test("and a history that a weak model misread can be read again, with nothing doubled", async () => {
    const { talk, study, view } = await shop();
    talk("a", corrected(CORRECTION));
    await study({});
    expect((await study()).message).toBe("Nothing is new since the last run.");
    for (let times = 0; times < 2; times++) await study(undefined, { source: { again: "yes" } });
    expect(await view()).toMatchObject({ proposals: [{ content: RULE, asked: 1 }], rejections: [] });
    expect((await study()).model.requests).toEqual([]);
  });
});

test("a second reading that fails at once leaves the first in force, and can be resumed", async () => {
  const { talk, study, project } = await shop();
  talk("a", corrected(CORRECTION));
  await study({});
  const reflector = () => Promise.reject(new CallFailed("Boom", { permanent: true }));
  await expect(study(undefined, { source: { again: "yes" }, roles: { reflector } })).rejects.toThrow("Boom");
  const request = requestToResume(await project.readState());
  expect((await study()).model.requests).toEqual([]);
  expect((await study(undefined, { request })).model.requests).toHaveLength(2);
});

describe("a later run", () => {
  test("sends only the new words of a resumed conversation, also after a torn line", async () => {
    const { talk, study, path } = await shop();
    talk("a", corrected("Older words"));
    await study({});
    appendFileSync(join(path(".ace/state/themes"), readdirSync(path(".ace/state/themes"))[0]), '{"themes":[{"ke');
    talk("a", [...corrected("Older words"), user("Newer words"), agent("Yes")]);
    expect((await study({})).model.requests).toMatchObject([{ user: expect.stringMatching(/\n1 Newer words\n<\//) }]);
    expect((await study({})).model.requests).toEqual([]);
  });

  test("curates a lesson that the first release left in the ledger", async () => {
    const { study, view, project } = await shop();
    const quote = { text: CORRECTION, speaker: "user", episode: "e", at: "2020-01-01T00:00:00.000Z" };
    const lesson = {
      source: "c",
      label: "Codex, 2020-01-01",
      question: "",
      outcome: "",
      mistake: "",
      cause: "",
      approach: "",
      insight: RULE,
      quote,
    };
    await project.transact(({ append }) =>
      append([{ type: "read", episode: "e", conversation: "c", at: quote.at, lesson }]),
    );
    await study();
    expect([(await view()).proposals, (await study()).model.requests]).toMatchObject([
      [{ content: RULE, asked: 1 }],
      [],
    ]);
  });
});

test("maxEpisodes bounds the turns that are opened, and a busy one is cut down", async () => {
  const { talk, study } = await shop();
  const busy = Array.from({ length: 500 }, (_, number) => ran(`step ${number}`, "x".repeat(2000), number === 250));
  const phrases = ["one", "two", "three", "four"].map((name) => `wish ${name}`);
  for (const phrase of phrases) talk(phrase, corrected(phrase, ...busy));
  const lessons = Object.fromEntries(phrases.map((phrase) => [phrase, { rule: `Mind ${phrase}.`, look: true }]));
  const { user: themes } = (await study(lessons, { maxEpisodes: 2 })).model.requests.at(-1);
  expect(themes.match(/step 250\nTOOL ERROR: x+ \[…\] x+\n/g)).toHaveLength(1);
  expect(themes.length).toBeLessThan(2000);
});
