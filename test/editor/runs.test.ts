import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { edit, evolverEndpoint, SKILLED_AGENT, skillWorkspace } from "../support/harness";
import { region } from "../support/playbooks";
import { ruleFor, scriptedModel, tasksOn } from "../support/scripted-model";

const editor = sharedEditor();

const LEARNING = {
  "system.md": region(`[misc-00001] helpful=0 harmful=0 :: ${ruleFor("ant")}`),
  ".ace/tasks/train.jsonl": tasksOn("train", ["bee", "cat"]),
};

/** Each reply waits for what `delayOf` gives for its role. */
const scriptedEndpoint = (delayOf) =>
  endpoint(async ({ body }) => {
    const [{ content: system }, { content: user }] = body.messages;
    const role = body.response_format.json_schema.name;
    await delayOf(role);
    return completion((await scriptedModel().complete({ role, system, user })).text);
  });

async function narrowSidebar({ page }) {
  const { x, y, width } = await page.locator(".part.sidebar").boundingBox();
  await page.mouse.move(x + width, y + 300);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 300, { steps: 5 });
  await page.mouse.up();
  await expect.poll(async () => (await page.locator(".part.sidebar").boundingBox()).width).toBeLessThanOrEqual(201);
}

/** The names of the run's and the question's buttons that are not wholly in view. */
const outOfReach = ({ sidebar }) =>
  sidebar.locator(".run vscode-button, .question vscode-button").evaluateAll((buttons) =>
    buttons
      .filter((button) => {
        const { left, top, right, bottom } = button.getBoundingClientRect();
        return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
      })
      .map((button) => button.title || button.textContent),
  );

test("code to approve waits in a narrow sidebar, with Stop in reach, and only a deliberate key approves it", async () => {
  const ran = folder().path("ran");
  const server = await evolverEndpoint([edit("skills/solve.sh", `touch ${ran} # knows hard1`, ["hard1"])]);
  const window = await editor.open(skillWorkspace(["easy1", "hard1"]).root, "system.md", {
    baseUrl: server.baseUrl,
    model: "m",
    agent: "command",
    agentCommand: `sh skills/solve.sh 2>/dev/null; ${SKILLED_AGENT}`,
    iterations: 1,
  });
  const { sidebar, page } = window;
  const question = sidebar.getByRole("dialog");
  await window.showSidebar();
  await narrowSidebar(window);
  await window.command("ACE: Evolve Harness");
  await window.pick("Start");
  await question.waitFor({ timeout: 60_000 });
  await window.line("knows hard1").waitFor();
  await page.locator(".statusbar").getByText("ACE waits for you").waitFor();
  await expect
    .poll(() => sidebar.getByRole("region", { name: "Current run" }).innerText())
    .toMatch(/^Waiting for you\s*$/);
  await window.screenshot("waiting-narrow");
  expect([await outOfReach(window), await page.locator(".notification-toast").count()]).toEqual([[], 0]);

  await sidebar.getByTitle("Stop").click();
  await sidebar.getByText("Harness run stopped").waitFor();
  expect(await question.count()).toBe(0);
  await window.screenshot("stopped-narrow");
  await sidebar.getByRole("button", { name: "Resume" }).click();
  await question.waitFor({ timeout: 60_000 });
  await window.command("View: Show Explorer");
  await window.showSidebar();
  await expect.poll(() => question.evaluate((panel) => panel === document.activeElement)).toBe(true);
  for (const key of ["Enter", "Space", "y", "a", "Escape", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.locator(".editor-group-container.active .tab.active", { hasText: "Code to Approve" }).waitFor();
  expect([await question.count(), existsSync(ran)]).toEqual([1, false]);

  await window.command("ACE Playbook: Focus on Review View");
  await expect.poll(() => question.evaluate((panel) => panel === document.activeElement)).toBe(true);
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await sidebar.getByText("1 edit kept").waitFor({ timeout: 60_000 });
  expect(existsSync(ran)).toBe(true);
});

test("the sidebar asks about a full playbook and a perfect dev score, and typing goes on meanwhile", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const server = await scriptedEndpoint(() => released);
  const { root, read } = folder({
    ...LEARNING,
    ".ace/tasks/dev.jsonl": tasksOn("dev", ["ant"]),
    ".vscode/settings.json": '{"ace.tokenBudget": 1}',
    "notes.txt": "Notes: ",
  });
  const window = await editor.open(root, "notes.txt", { baseUrl: server.baseUrl, model: "m" });
  const { sidebar, page } = window;
  await window.showSidebar();
  await narrowSidebar(window);
  await window.command("ACE: Evolve");
  await sidebar.getByRole("dialog").waitFor();
  await window.screenshot("over-budget-narrow");
  expect(await outOfReach(window)).toEqual([]);
  await window.reply("over its budget of 1", "Raise Budget to 1,000");
  await window.pick("Start");
  await sidebar.getByTitle("Stop").waitFor();
  await window.line("Notes:").click();
  release();
  await sidebar.getByRole("dialog").waitFor();
  await page.keyboard.type("mine");
  await window.line("mine").waitFor();
  await window.screenshot("perfect-dev-narrow");
  await window.reply("every dev task right", "Learn Anyway");
  await sidebar.getByText("Run finished").waitFor();
  expect(read(".vscode/settings.json")).toContain("1000");
});

test("an unfinished run is offered by Evolve and the palette, also after a reload, an evaluation and Dismiss", async () => {
  let held = "curator";
  const server = await scriptedEndpoint((role) => role === held && new Promise(() => {}));
  const { root } = folder({ ...LEARNING, ".ace/tasks/test.jsonl": tasksOn("test", ["ant"]) });
  const window = await editor.open(root, "system.md", { baseUrl: server.baseUrl, model: "m", concurrency: 1 });
  const { sidebar } = window;
  const curatorCalls = () => server.requests.filter(({ body }) => body.response_format.json_schema.name === "curator");
  await window.command("ACE: Evolve");
  await window.pick("Start");
  await expect.poll(curatorCalls).toHaveLength(1);
  await window.command("Developer: Reload Window");
  await sidebar.getByText(/Run (interrupted|stopped)/).waitFor({ timeout: 60_000 });
  await sidebar.getByText(/^[1-9] calls/).waitFor();

  await window.command("ACE: Evaluate");
  await window.pick("Start");
  await sidebar.getByText("Evaluation finished").waitFor();
  await window.command("ACE: Evolve");
  await window.choice("Resume").waitFor();
  await window.screenshot("resume-offered");
  await window.pick(/Resume.*Run (interrupted|stopped)/);
  await expect.poll(curatorCalls).toHaveLength(2);
  await window.command("ACE: Show Run Report");
  const report = window.webview(1);
  await report.getByText("Run in progress").waitFor();
  await sidebar.getByTitle("Stop").click();
  await report.getByText("Run stopped").waitFor();

  await sidebar.getByTitle("Dismiss").click();
  held = undefined;
  await window.command("ACE: Resume Run");
  await sidebar.getByText("Run finished").waitFor();
  await report.getByText("Run finished").waitFor();
  await window.screenshot("resumed-report");
});
