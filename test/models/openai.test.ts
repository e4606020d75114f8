import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { keyFor } from "../../src/cli/model-flags";
import { withRun } from "../../src/engine/calls/context";
import { CallFailed, KeyRefused, ModelUnavailable } from "../../src/base/errors";
import { generatorPrompt } from "../../src/engine/roles/generator";
import { readSettings } from "../../src/engine/settings";
import { normaliseBaseUrl } from "../../src/models/choice";
import { createOpenAiModel } from "../../src/models/openai";
import { completion, endpoint, failure } from "../support/endpoint";

const ANSWER = completion('{"final_answer": "42"}');

function ask(
  { baseUrl },
  { apiKey, instructions = "Be right.", signal = new AbortController().signal, timeoutMs, times = 1 } = {},
) {
  const model = createOpenAiModel({ baseUrl, apiKey }, { generator: "any" }, timeoutMs);
  return withRun({ model, signal, settings: readSettings(() => undefined), emit() {}, recall() {} }, async (run) => {
    for (let call = 1; call < times; call++) await run.ask("k", generatorPrompt(instructions, { question: "?" }), 0);
    return (await run.ask("k", generatorPrompt(instructions, { question: "?" }), 0)).answer;
  });
}

test("it asks for structured output, and sends no key or header but ours", async () => {
  vi.stubEnv("OPENAI_API_KEY", "made-up");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-private: made-up");
  const server = await endpoint(() => ANSWER);
  await ask(server);
  await ask(server, { apiKey: "ours" });
  expect(server.requests[0].body.response_format).toMatchObject({ type: "json_schema", json_schema: { strict: true } });
  expect(server.requests.map(({ headers }) => [headers.authorization, headers["x-private"]])).toEqual([
    [undefined, undefined],
    ["Bearer ours", undefined],
  ]);
});

test("the request adapts to what the endpoint refuses, once for the run", async () => {
  const server = await endpoint(({ body }) => {
    const refused = ["response_format", "temperature", "max_tokens"].find((name) => name in body);
    if (refused) return failure(400, `Unsupported parameter: '${refused}'`);
    return body.messages[0].role === "system" ? failure(400, "System role not supported") : ANSWER;
  });
  expect(await ask(server, { times: 3 })).toBe("42");
  expect(server.requests).toHaveLength(4 + 3);
});

test.each([
  ["null content", completion(null)],
  ["a cut-off reply", completion('{"final_answer": "4"}', { finish: "length" })],
  ["a 429", failure(429, "Slow down", { "retry-after": "0" })],
  ["a 402 with a wait", failure(402, "Reserved", { "retry-after": "0" })],
  [
    "an error beside a reply",
    { body: { choices: [{ message: { content: '{"final_answer": "4"}' }, error: { code: 502 } }] } },
  ],
  ["a 503", failure(503, "Overloaded")],
  ["a body that is no completion", { body: {} }],
])("%s is retried", async (_, bad) => {
  const server = await endpoint(() => (server.requests.length === 1 ? bad : ANSWER));
  expect(await ask(server)).toBe("42");
});

test.each([
  ["a 401", failure(401, "Bad key: made-up-key"), KeyRefused, /refused the API key.*\[redacted\]/],
  ["a 404", failure(404, "No such model"), ModelUnavailable, /no model "any"/],
  [
    "a wait of three days",
    failure(429, "Later", { "retry-after": "259200" }),
    ModelUnavailable,
    /wait of 4320 minutes/,
  ],
  [
    "a prompt that was cut",
    completion("{}", { usage: { prompt_tokens: 2048 } }),
    ModelUnavailable,
    /2048 of about 12\d{3} tokens.*context size/,
  ],
  ["no credit", failure(400, "Your credit balance is too low"), ModelUnavailable, /out of credit/],
  ["a key's cap", failure(403, "Key limit exceeded"), ModelUnavailable, /out of credit/],
  ["an error sent with 200", { body: { error: { code: 403, message: "Flagged" } } }, CallFailed, /403 Flagged/],
  [
    "Azure's firewall",
    failure(403, "Access denied due to Virtual Network/Firewall rules."),
    ModelUnavailable,
    /refuses access/,
  ],
  [
    "a prompt past llama.cpp's context",
    failure(400, "the request exceeds the available context size"),
    CallFailed,
    /--ctx-size/,
  ],
  ["any other 400", failure(400, "Content refused"), CallFailed, /Content refused/],
])("%s fails at once", async (_, reply, kind, message) => {
  const server = await endpoint(() => reply);
  const error = await ask(server, { apiKey: "made-up-key", instructions: "rule ".repeat(9600) }).catch(
    (error) => error,
  );
  expect(error).toBeInstanceOf(kind);
  expect(error.message).toMatch(message);
  expect(server.requests).toHaveLength(1);
});

test("the request adapts to a refusal that a gateway has wrapped", async () => {
  const error = { message: "Provider returned error", metadata: { raw: "response_format is not supported" } };
  const server = await endpoint(({ body }) => (body.response_format ? { status: 400, body: { error } } : ANSWER));
  expect(await ask(server)).toBe("42");
});

test.each([
  [
    "in parts",
    {
      content: [
        { type: "thinking", text: "Hm." },
        { type: "text", text: '{"final_answer": "42"}' },
      ],
    },
  ],
  ["filed as reasoning", { content: "", reasoning_content: '{"final_answer": "42"}' }],
])("a reply %s is read", async (_, message) => {
  expect(await ask(await endpoint(() => ({ body: { choices: [{ message }] } })))).toBe("42");
});

test.each([
  [429, "Slow down", true],
  [503, "server busy, please try again.  maximum pending requests exceeded", true],
  [500, "Context size has been exceeded.", true],
  [503, "Loading model", false],
])("a %d %j that names no wait is waited out", async (status, message, overloaded) => {
  const model = createOpenAiModel(await endpoint(() => failure(status, message)), { generator: "any" });
  const request = { role: "generator", system: "", user: "" };
  await expect(model.complete(request, new AbortController().signal)).rejects.toMatchObject({
    hints: { retryAfterMs: 20_000, overloaded },
  });
});

test("concurrency falls to what the endpoint takes, and rises again when it takes more", async () => {
  let [inFlight, answered, refused, mostLater] = [0, 0, 0, 0];
  const model = {
    async complete() {
      const isLimited = answered < 60;
      if (isLimited && inFlight >= 3) {
        refused++;
        throw new CallFailed("429", { overloaded: true, retryAfterMs: 0 });
      }
      inFlight++;
      if (!isLimited) mostLater = Math.max(mostLater, inFlight);
      // Calls start one in each turn of the event loop, so an answer must take more turns than there are slots.
      for (let turn = 0; turn < 30; turn++) await setImmediate();
      inFlight--;
      answered++;
      return { text: '{"final_answer": "42"}' };
    },
  };
  const settings = readSettings((name) => ({ concurrency: 12 })[name]);
  await withRun({ model, signal: new AbortController().signal, settings, emit() {}, recall() {} }, (run) =>
    Promise.all(Array.from({ length: 200 }, () => run.ask("k", generatorPrompt("", { question: "?" }), 0))),
  );
  expect([answered, refused > 0 && refused < 40, mostLater]).toEqual([200, true, 12]);
});

test("our own timeout decides", async () => {
  const server = await endpoint(() => (server.requests.length === 1 ? undefined : ANSWER));
  expect(await ask(server, { timeoutMs: 1000 })).toBe("42");
});

test.each([
  ["a call", undefined],
  ["a wait", failure(429, "Later", { "retry-after": "100" })],
])("Stop interrupts %s", async (_, reply) => {
  const stop = new AbortController();
  const server = await endpoint(() => (setTimeout(() => stop.abort(new Error("Stopped")), 100), reply));
  await expect(ask(server, { signal: stop.signal })).rejects.toThrow("Stopped");
});

test("an endpoint that is gone ends the run", async () => {
  const server = await endpoint(() => ANSWER);
  server.close();
  await expect(ask(server)).rejects.toThrow(ModelUnavailable);
});

test.each([
  ["https://api.openai.com/v1", { OPENAI_API_KEY: "o" }, "o"],
  ["https://other.example/v1", { OPENAI_API_KEY: "o" }, undefined],
  ["https://other.example/v1", { OPENAI_API_KEY: "o", OPENAI_BASE_URL: "https://other.example/v1/" }, "o"],
  ["https://other.example/v1", { OPENAI_API_KEY: "o", ACE_API_KEY: "a" }, "a"],
])("%s with %j gets the key %s", (baseUrl, env, key) => expect(keyFor(baseUrl, env)).toBe(key));

test("base URLs are tidied and checked", () => {
  expect(normaliseBaseUrl(" http://localhost:1234/v1/chat/completions/ ")).toBe("http://localhost:1234/v1");
  expect(() => normaliseBaseUrl("localhost:1234")).toThrow(/http:\/\//);
});
