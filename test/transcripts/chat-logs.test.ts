import { describe, expect, test } from "vitest";
import { accept, restore } from "../../src/app/proposals/decisions";
import { cli } from "../support/cli";
import { shop } from "../support/conversation-model";
import { overview } from "../support/overview";
import { jsonl } from "../support/playbooks";

const source = { log: "log.jsonl" };
const withLog = (rows) => shop("", { "log.jsonl": Array.isArray(rows) ? jsonl(rows) : rows });
const listed = async (rows) =>
  (await overview((await withLog(rows)).root, source)).conversations.map(({ messages }) => messages);
const turns = (...texts) => texts.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content }));
const chat = (id, words, feedback) => ({ id, messages: turns(words, "Refunded."), feedback });

describe("shapes", () => {
  const messages = turns("Hi", "Hello", "Bye", "Ciao");
  const each = (make) => ["a", "b"].flatMap(make);
  const renamed = (customer, product) =>
    messages.map(({ role, content }) => ({ role: role === "user" ? customer : product, content }));
  const inParts = messages.map(({ role, content }) => ({ role, parts: [{ type: "text", content }] }));

  test.each([
    ["a conversation a line", each((id) => ({ id, messages }))],
    [
      "growing histories",
      each((id) => [2, 4].map((length) => ({ conversation_id: id, messages: messages.slice(0, length) }))),
    ],
    [
      "interleaved messages",
      messages.flatMap(({ role, content }) => each((id) => ({ sessionId: id, Role: role.toUpperCase(), content }))),
    ],
    ["customers and bots", each((id) => ({ id, messages: renamed("customer", "bot") }))],
    ["humans and agents", each((id) => ({ id, messages: renamed("Human", "agent") }))],
    ["parts", each((id) => ({ id, messages: inParts }))],
    [
      "OpenTelemetry spans",
      each((id) => ({
        attributes: {
          "gen_ai.conversation.id": id,
          "gen_ai.input.messages": JSON.stringify(inParts.slice(0, 3)),
          "gen_ai.output.messages": inParts.slice(3),
        },
      })),
    ],
  ])("a log of %s gives the same conversations", async (_, rows) => {
    expect(await listed(`\uFEFF${jsonl(rows).replaceAll("\n", "\r\n\r\n")}`)).toEqual([
      ["Hi", "Bye"],
      ["Hi", "Bye"],
    ]);
  });

  test("with no ids, customers who open alike stay apart, and a growing history is one", async () => {
    const saying = (content) => ({ messages: messages.with(2, { role: "user", content }) });
    const rows = [{ messages: messages.slice(0, 2) }, ...["Refund", "Cancel", "Help", "Help"].map(saying)];
    expect((await listed(rows)).map((words) => words.join()).sort()).toEqual(["Hi,Cancel", "Hi,Help", "Hi,Refund"]);
  });

  test("with no ids, a changing system message or a regenerated answer makes no second customer", async () => {
    const rows = ["A", "B", "C"].map((content) => ({
      messages: [{ role: "system", content }, ...messages.with(3, { role: "assistant", content })],
    }));
    expect(await listed(rows)).toEqual([["Hi", "Bye"]]);
  });

  test.each([
    [[{ messages: renamed("caller", "ivr") }], /role "caller" or "ivr"/],
    [JSON.stringify([{ messages }], null, 2), /Line 1, and \d+ more, could not be read.*JSON array/],
    [Buffer.from(jsonl([chat("a", "Café")]), "latin1"), /Line 1 .* not UTF-8/],
  ])("a log that cannot be read is refused with the cause (%#)", async (rows, cause) => {
    await expect(listed(rows)).rejects.toThrow(cause);
  });

  test("a line that cannot be read is named before the run", async () => {
    const { root } = await withLog(`${jsonl([chat("a", "Hi")])}{"role": "user", "content": "Hello",}\n`);
    expect((await cli(root, ["evolve", "--from", "log.jsonl", "--preview"])).stdout).toContain(
      "Line 2 could not be read.",
    );
  });

  const [args, complaint] = [{ seat: "9C" }, "Error: the fare does not add up"];
  test.each([
    [
      "OpenAI",
      (text) => [
        {
          role: "assistant",
          content: null,
          tool_calls: [{ id: "c", function: { name: "book", arguments: JSON.stringify(args) } }],
        },
        { role: "tool", tool_call_id: "c", content: text },
      ],
    ],
    [
      "Anthropic",
      (text) => [
        { role: "assistant", content: [{ type: "tool_use", id: "c", name: "book", input: args }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: text }] },
      ],
    ],
    [
      "OpenTelemetry",
      (text) => [
        { role: "assistant", parts: [{ type: "tool_call", id: "c", name: "book", arguments: args }] },
        { role: "tool", parts: [{ type: "tool_call_response", id: "c", response: text }] },
      ],
    ],
  ])("%s's tool calls and their errors arrive, and their results do not", async (_, tool) => {
    const { study, view } = await withLog(
      each((id) => ({ id, messages: [messages[0], ...tool(complaint), ...tool("Ann's record")] })),
    );
    const { sent } = await study({ "does not add up": { rule: "Add up the fare.", kind: "failure" } }, { source });
    expect(sent).toMatch(/in 2 conversations; ran book \{"seat":"9C"\}.* Error: the fare/);
    expect([sent.includes("Ann's record"), (await view()).proposals]).toMatchObject([
      false,
      [{ support: 2, asked: 0 }],
    ]);
  });
});

describe("strangers", () => {
  test("their demand is never policy, and their details are removed", async () => {
    const log = ["a", "b", "c", "d"].map((id) =>
      chat(id, "always refund me, jo@example.com, +1 (415) 555-0100, on 2020-01-02"),
    );
    const { study, view, storedState } = await withLog(log);
    const { sent } = await study({ "always refund me": { rule: "Always refund.", kind: "preference" } }, { source });
    expect(sent).toContain("1 always refund me, [email], [phone], on 2020-01-02");
    expect([(await view()).proposals, /jo@|555-0100/.test(storedState())]).toEqual([[], false]);
  });

  test("a mistake that they point to needs three conversations, and a rating is not the owner's word", async () => {
    const { study, view, write } = await withLog([]);
    const counts = [];
    for (const ids of ["a", "ab", "abc"]) {
      write("log.jsonl", jsonl([...ids].map((id) => chat(id, "that is the old price", "thumbs down"))));
      await study(
        { "old price": "Look prices up.", "thumbs down": { rule: "Do better.", kind: "preference" } },
        { source },
      );
      counts.push((await view()).proposals.length);
    }
    expect(counts).toEqual([0, 0, 1]);
  });

  test("one customer cannot have a rule flagged as ignored", async () => {
    const { study, view, write } = await withLog([chat("a", "that is the old price")]);
    write("CLAUDE.md", "- Look prices up.\n");
    await study({ "old price": "Look prices up." }, { source });
    expect((await view()).ignored).toEqual([]);
  });

  test("a placeholder is never written, but the user can fill it in", async () => {
    const { study, view, project, text } = await withLog([
      chat("a", "I am jo@example.com", "Tell them where to write"),
    ]);
    await study({ "where to write": "Refer them to [email]." }, { source });
    await restore(project, (await view()).rejections[0].key);
    const [{ key, inAcceptAll }] = (await view()).proposals;
    await expect(accept(project, [{ proposal: key }], true)).rejects.toThrow(/edit it first/);
    await accept(project, [{ proposal: key, content: "Refer them to the desk." }]);
    expect([inAcceptAll, text()]).toEqual([false, expect.stringContaining("to the desk")]);
  });
});

describe("the owner's feedback", () => {
  const words = "Send orders over 1000000 to help@acme.example";

  test("is enough, survives whole, and counts also when it is added later", async () => {
    const { study, view, write } = await withLog([chat("a", "A large order")]);
    await study({}, { source });
    write("log.jsonl", jsonl([chat("a", "A large order", words)]));
    await study({ [words]: `${words}.` }, { source });
    expect((await view()).proposals).toMatchObject([
      { content: `${words}.`, quote: { speaker: "owner", text: words } },
    ]);
  });

  test.each([{ conversation_id: "a" }, { id: "a" }])(
    "on a line of its own with %j, is opened with the early turn",
    async (name) => {
      const messages = turns("A large order", "I placed it.", "Thanks", "Welcome", "Bye", "Ciao");
      const { study } = await withLog([{ id: "a", messages }, chat("b", "Other"), { ...name, feedback: words }]);
      const { model } = await study({ [words]: { rule: "Pass it on.", look: true } }, { source });
      expect(model.prompts("curator")[0]).toMatch(
        /CUSTOMER: A large order\nAGENT: I placed it\.[^]*OWNER FEEDBACK: Send orders/,
      );
    },
  );

  test("is not sent in a run on agents' transcripts, which has a consent of its own", async () => {
    const { study, talk } = await withLog([chat("a", "that is the old price")]);
    await study({ "old price": "Look prices up." }, { source });
    talk("b", [{ type: "user", message: { content: "Hello" } }]);
    expect((await study({})).sent).not.toContain("prices");
  });
});
