// Learning from transcripts in a real VS Code, on each kind of model.
import { existsSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { expect, test } from "vitest";
import { anthropicAnswers, claudeEnvironment, installAgent } from "../support/agent-clis";
import { answerPrompt } from "../support/conversation-model";
import { sharedEditor } from "../support/editor";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { agent, CORRECTION, installSamples, RULE, user, writeConversation } from "../support/transcripts";

/** An extension can offer a language model only from VS Code 1.104, which is code-server 4.104. */
const canOfferModels = !(Number(process.env.ACE_CODE_SERVER_VERSION?.split(".")[1]) < 104);

const editor = sharedEditor(async () => {
  if (!canOfferModels) return {};
  const provider = resolve(".cache/scripted-model.vsix");
  await createVSIX({
    cwd: resolve("test/fixtures/language-model"),
    packagePath: provider,
    dependencies: false,
    skipLicense: true,
    allowMissingRepository: true,
  });
  return { extensions: [provider] };
});

const chatEndpoint = () =>
  endpoint(({ body }) => completion(answerPrompt(body.messages.map(({ content }) => content).join("\n"))));

function shop(files = { "CLAUDE.md": "# Shop\n" }) {
  const space = folder(files);
  installSamples(editor.home(), space.root);
  return space;
}

async function startAndConsent(window, destination) {
  await window.pick("Start");
  await window.reply(destination, "Send");
  await window.sidebar.getByText("Run finished").waitFor({ timeout: 120_000 });
}

test("from no file to an accepted bullet, with a preview first, an agent left out and no second call", async () => {
  const server = await chatEndpoint();
  const { root, path, read } = shop({ "README.md": "" });
  const window = await editor.open(root, "README.md", { baseUrl: server.baseUrl, model: "tiny" });
  const { sidebar, page } = window;
  await window.command("ACE: Evolve");
  await window.pick(/Start.*Read \d+ messages in \d+ conversations/);
  await sidebar.getByRole("checkbox", { name: /^Codex/ }).click();
  await window.reply(server.origin, "Preview");
  await window.line("These are the Reflector's calls").waitFor();
  await window.command("View: Show Explorer");
  await window.showSidebar();
  await window.screenshot("consent");
  expect(server.requests).toEqual([]);
  await window.reply(server.origin, "Send");

  await sidebar.getByText("Run finished").waitFor();
  expect(await sidebar.getByRole("treeitem").innerText()).toMatch(
    /Never edit files[^]*You said: no, never edit files under generated[^]*You asked for this in 1 conversation/,
  );
  expect(existsSync(path("AGENTS.md"))).toBe(false);
  await sidebar.locator(".quote").click();
  await window.line(`USER: no, ${CORRECTION}`).waitFor();
  await sidebar.getByRole("button", { name: "Accept All" }).click();
  await sidebar.getByText("Nothing to review").waitFor();
  await window.line("Never edit files").waitFor();
  expect(read("AGENTS.md")).toContain(RULE);
  rmSync(path("AGENTS.md"));
  await sidebar.getByText("not created yet").waitFor();
  await sidebar.getByRole("button", { name: "Accept All" }).click();
  await sidebar.getByText("Nothing to review").waitFor();

  const calls = server.requests.length;
  await window.command("ACE: Evolve");
  await window.choice("Pick a chat log").waitFor();
  await window.pick(/Your agent conversations.*nothing new/);
  await window.pick("Read everything again");
  await window.choice("Start").waitFor();
  await page.keyboard.press("Escape");
  writeConversation(editor.home(), root, "later", [user("Hi"), agent("Hello")]);
  await page.reload();
  await page.locator(".statusbar").getByText("1 unread").waitFor({ timeout: 60_000 });
  expect(server.requests).toHaveLength(calls);
});

test("a planned file follows the source, and its proposals go to a file that is made during the run", async () => {
  const space = shop({ "README.md": "", ".ace/logs/support.jsonl": JSON.stringify({ role: "user", content: "Hi" }) });
  const server = await endpoint(async ({ body }) => {
    space.write("CLAUDE.md", "# Mine\n");
    await window.sidebar.getByRole("button", { name: "CLAUDE.md" }).waitFor();
    return completion(answerPrompt(body.messages.map(({ content }) => content).join("\n")));
  });
  const window = await editor.open(space.root, "README.md", { baseUrl: server.baseUrl, model: "tiny" });
  const title = (text) => window.page.locator(".quick-input-title", { hasText: text }).waitFor();
  await window.command("ACE: Evolve");
  await window.pick("support.jsonl");
  await title("Evolve system.md");
  await window.pick("Source:");
  await window.pick("Your agent conversations");
  await title("Evolve AGENTS.md");
  await window.pick("Start");
  await window.reply(server.origin, "Send");
  await window.sidebar.getByRole("button", { name: "Accept All" }).click();
  await expect.poll(() => space.read("CLAUDE.md")).toMatch(/^# Mine[^]*Never edit files/);
  expect(existsSync(space.path("AGENTS.md"))).toBe(false);
});

test("a question that was left open goes with the next command, and a chat log is asked about apart", async () => {
  const server = await chatEndpoint();
  const messages = ["user", "assistant"].map((role) => ({ role, content: "Hello" }));
  const { root } = shop({
    "CLAUDE.md": "",
    ".ace/logs/support.jsonl": JSON.stringify({ messages, feedback: "Ask for a receipt" }),
  });
  const window = await editor.open(root, "CLAUDE.md", { baseUrl: server.baseUrl, model: "tiny" });
  const question = window.sidebar.getByRole("dialog");
  async function evolveOn(source) {
    await window.command("ACE: Evolve");
    await window.pick(source);
    await question.waitFor({ state: "detached" });
    await window.pick("Start");
    await question.waitFor();
  }
  await window.showSidebar();
  await evolveOn("Your agent conversations");
  await evolveOn("Your agent conversations");
  await question.getByRole("button", { name: "Send" }).dblclick();
  await window.sidebar.getByText("Run finished").waitFor();
  await evolveOn("support.jsonl");
  await window.reply("all that your customers wrote", "Cancel");
  await question.waitFor({ state: "detached" });
  expect(server.requests).toHaveLength(2);
});

test.runIf(canOfferModels)(
  "a rule of the user's own is flagged, through one of VS Code's language models",
  async () => {
    const server = await endpoint(({ body }) => {
      const breaks = server.requests.length === 2;
      return {
        body: breaks
          ? {
              text: '{"themes": [{"lesson": "Half a reply.", "kind": "correction", "messages": [1]}]}',
              thenThrow: { message: "The stream broke." },
            }
          : { text: answerPrompt(body.prompt) },
      };
    });
    const { root } = shop({ "CLAUDE.md": `# Shop\n${"\n".repeat(10)}- ${RULE}\n` });
    const window = await editor.open(root, "CLAUDE.md", { scriptedModelUrl: server.origin });
    await window.command("ACE: Evolve");
    await window.pick("VS Code's language models");
    await window.pick("scripted/tiny");
    await startAndConsent(window, "scripted, through VS Code");

    expect(await window.sidebar.getByRole("treeitem").count()).toBe(0);
    await window.sidebar.getByRole("button", { name: "Show", exact: true }).click();
    expect(await window.sidebar.getByRole("treeitem").innerText()).toMatch(
      /Your rule\s+ignored in 2 conversations[^]*You said: no, never edit/,
    );
    expect(await (await window.hover("Never edit files")).innerText()).toMatch(
      /ignored in 2 conversations[^]*never edit files under generated/,
    );
  },
);

test.runIf(canOfferModels)("a language model with no quota left ends the run, which can be resumed", async () => {
  const thenThrow = { name: "ChatQuotaExceeded", message: "You've reached your monthly chat messages quota." };
  const server = await endpoint(({ body }) => ({
    body: server.requests.length === 1 ? { text: "", thenThrow } : { text: answerPrompt(body.prompt) },
  }));
  const settings = { scriptedModelUrl: server.origin, provider: "vscode", model: "scripted/tiny", concurrency: 1 };
  const window = await editor.open(shop().root, "CLAUDE.md", settings);
  await window.command("ACE: Evolve");
  await window.pick("Start");
  await window.reply("scripted, through VS Code", "Send");
  await window.sidebar.getByText(/Tiny has no quota left/).waitFor();
  expect(server.requests).toHaveLength(1);
  await window.sidebar.getByRole("button", { name: "Resume" }).click();
  await window.sidebar.getByText("Run finished").waitFor();
});

test("a chat log in .ace/logs is offered, and the owner's feedback becomes a proposal", async () => {
  const server = await chatEndpoint();
  const messages = ["user", "assistant"].map((role) => ({ role, content: "Hello" }));
  const { root } = folder({
    "system.md": "",
    ".ace/logs/support.jsonl": JSON.stringify({ messages, feedback: CORRECTION }),
  });
  const window = await editor.open(root, "system.md", { baseUrl: server.baseUrl, model: "tiny" });
  await window.command("ACE: Evolve");
  await startAndConsent(window, server.origin);
  expect(await window.sidebar.getByRole("treeitem").innerText()).toContain(`Your feedback: ${CORRECTION}`);
});

test("the real claude CLI serves as the model", async () => {
  const server = await endpoint(anthropicAnswers((prompt) => answerPrompt(prompt)));
  const launcher = editor.launcherFor(installAgent("claude"), claudeEnvironment(server.origin));
  const window = await editor.open(shop().root, "CLAUDE.md", { claudePath: launcher, concurrency: 2 });
  await window.command("ACE: Evolve");
  await window.pick("My installed claude CLI");
  await window.pick("sonnet");
  await startAndConsent(window, "your claude CLI");
  expect(await window.sidebar.locator(".quote").innerText()).toContain(CORRECTION);
});

test("a lone source that cannot be read opens the picker, which gives the cause", async () => {
  const window = await editor.open(folder({ "system.md": "", ".ace/logs/bad.jsonl": "Hello" }).root, "system.md");
  await window.command("ACE: Evolve");
  expect(await window.choice("bad.jsonl").innerText()).toMatch(/cannot be read[^]*holds no conversation/);
  await window.choice("Pick a task file").waitFor();
});

test("Teach turns a selection and a note into a proposal, with no instruction file", async () => {
  const server = await chatEndpoint();
  const window = await editor.open(folder({ "error.txt": "ERR_PNPM_LOCKFILE" }).root, "error.txt", {
    baseUrl: server.baseUrl,
    model: "tiny",
  });
  await window.line("ERR_PNPM").dblclick({ position: { x: 20, y: 8 } });
  await window.command("ACE: Teach");
  await window.answer("selected text", "Use pnpm.");
  await window.reply("your note", "Send");
  await window.sidebar.locator(".row .text", { hasText: "Use pnpm." }).waitFor();
  expect(server.requests[0].raw).toContain("ERR_PNPM_LOCKFILE");
});
