import { expect, test } from "vitest";
import { BARE_PATH, claudeEnvironment, installAgent } from "../support/agent-clis";
import { codexConfig, codingEndpoint, LESSON, shopExample } from "../support/coding-agent";
import { sharedEditor } from "../support/editor";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { repository } from "../support/git";

const editor = sharedEditor();

test(
  "the shop example: Claude Code learns a rule, which is proved, predicted and retired",
  { timeout: 600_000 },
  async () => {
    const server = await codingEndpoint();
    const { root, read, write } = shopExample();
    write("CLAUDE.md", `${read("CLAUDE.md")}${"\n".repeat(6)}`);
    const claudePath = editor.launcherFor(installAgent("claude"), claudeEnvironment(server.origin));
    const window = await editor.open(root, "CLAUDE.md", {
      baseUrl: server.baseUrl,
      model: "scripted",
      claudePath,
      concurrency: 2,
      repeats: 1,
    });
    const { sidebar } = window;
    const finished = (text) => sidebar.getByText(text).waitFor({ timeout: 300_000 });

    await window.command("ACE: Evolve");
    await window.pick("Claude Code");
    await window.choice("Generator: Claude Code").waitFor();
    await window.screenshot("agent-plan");
    await window.pick("Start");
    await window.reply("node scripts/check.js currency EUR", "Run");
    await finished("Run finished");
    expect(await sidebar.locator(".scores").innerText()).toMatch(/0% → 100%/);
    await sidebar.getByRole("button", { name: "Accept All" }).click();
    await expect.poll(() => read("CLAUDE.md")).toContain(LESSON);

    await (await window.hover("err-00001")).locator("a", { hasText: "Prove" }).click();
    await window.pick(/Start.*16 agent runs, at most \$16/);
    await finished("Proof finished");
    await window.command("ACE: Evolve");
    await window.pick("Start");
    await finished("Run finished");
    await sidebar.getByRole("tab", { name: "Playbook" }).click();
    await expect.poll(() => sidebar.locator(".row .verdicts").innerText()).toMatch(/helps \+100 points\s+fixed 1 of 1/);
    await expect.poll(() => window.decorations("helps")).toEqual(["↑ helps +100 points"]);
    expect(await (await window.hover("err-00001")).innerText()).toMatch(/95% interval[^]*As predicted, it fixed/);
    await window.screenshot("proof");
    await sidebar.locator(".row .text").hover();
    await sidebar.getByTitle("Retire (Delete)").click();
    await expect.poll(() => read("CLAUDE.md")).not.toContain(LESSON);
  },
);

test("Codex is scored on a task with a check", { timeout: 300_000 }, async () => {
  const server = await codingEndpoint();
  const task = "- {question: Change the shop's theme to dark., check: grep dark generated/settings.js}\n";
  const { root } = folder({ "AGENTS.md": "", "generated/settings.js": "", ".ace/tasks/theme.yaml": task });
  const CODEX_HOME = folder({ "config.toml": codexConfig(server.baseUrl) }).root;
  const codexPath = editor.launcherFor(installAgent("codex"), {
    CODEX_HOME,
    PATH: BARE_PATH,
    SCRIPTED_KEY: "made-up-key",
  });
  const window = await editor.open(root, "AGENTS.md", { codexPath });
  await window.command("ACE: Evaluate");
  await window.pick("Codex");
  await window.pick("Start");
  await window.reply("grep dark", "Run");
  await window.sidebar.getByText("Evaluation finished").waitFor({ timeout: 200_000 });
  expect(await window.sidebar.locator(".scores").innerText()).toMatch(/100%\s+1 task/);
});

test("tasks are created from git history, and opened for review", async () => {
  const server = await endpoint(() => completion('{"question": "The answer should be 42."}'));
  const { root, write } = folder({ "CLAUDE.md": "", "package.json": '{"scripts": {"test": "x"}}', "lib.js": "" });
  const { commit } = repository(root);
  commit();
  write("lib.js", "exports.answer = 42;");
  write("lib.test.js", 'process.exit(require("./lib").answer === 42 ? 0 : 1);');
  commit();
  const window = await editor.open(root, "CLAUDE.md", { baseUrl: server.baseUrl, model: "scripted" });
  await window.command("ACE: Create Tasks from Git History");
  await expect.poll(() => window.page.locator(".quick-input-box input").inputValue()).toBe("npm test");
  await window.answer("runs the tests", "node {files}");
  await window.answer("installs what", "");
  await window.pick("Start");
  await window.line("question: The answer should be 42.").waitFor();
  await window.screenshot("mined");
});
