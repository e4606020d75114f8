// The installed .vsix, driven with the mouse and the keyboard.
import { expect, onTestFinished, test } from "vitest";
import { SIMULATED_MODELS, startSimulator } from "../../scripts/simulator/server";
import { createWorld, EXAMPLE, workspaceFiles } from "../../scripts/simulator/world";
import { sharedEditor } from "../support/editor";
import { completion, endpoint, failure } from "../support/endpoint";
import { folder } from "../support/folder";
import { region } from "../support/playbooks";
import { tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const editor = sharedEditor();
const HOSTILE =
  "Use <amount> &lt; <img src=x onerror=alert(1)> [x](command:workbench.action.quit) **b** $(bug) https://example.com";

test("ACE: Evolve runs from the palette, stops, resumes, and leaves the file to the user", async () => {
  const world = createWorld(EXAMPLE.seed, EXAMPLE.size);
  const simulator = await startSimulator(world, { latencyMs: 150 });
  onTestFinished(simulator.close);
  const { root, read } = folder(workspaceFiles(world));
  const original = read("system.md");
  const window = await editor.open(root, "system.md", { baseUrl: simulator.url, ...SIMULATED_MODELS });
  const { sidebar, page } = window;

  await window.command("ACE: Evolve");
  expect(await window.choice("Start").innerText()).toMatch(
    /about \d+ model calls\s+Learn from 64 tasks in 8 steps, validate on 30, test on 40/,
  );
  expect(simulator.stats.calls).toBe(0);
  await window.pick("Start");
  await sidebar.getByRole("treeitem").first().waitFor();
  await sidebar.getByTitle("Stop").click();
  await sidebar.getByRole("button", { name: "Resume" }).click();
  await sidebar.getByText("Run finished").waitFor({ timeout: 60_000 });
  expect(await sidebar.locator(".scores").innerText()).toMatch(/Test\s+[\d.]+% → (100|9[\d.]+)%\s+40 tasks/);
  expect(await page.locator('.activitybar [aria-label^="ACE Playbook"] .badge-content').first().innerText()).toBe(
    await sidebar.locator("#proposals .badge").innerText(),
  );
  expect(read("system.md")).toBe(original);

  await sidebar.getByRole("button", { name: "Accept All" }).click();
  await expect.poll(() => read("system.md")).toContain("go to queue");
});

test("a model is chosen once, and its key is asked for and kept out of the workspace", async () => {
  const server = await endpoint(({ url, headers }) => {
    if (headers.authorization !== "Bearer made-up-key") return failure(401, "No key");
    return url.endsWith("/models")
      ? { body: { data: [{ id: "tiny" }] } }
      : completion('{"final_answer": "code-of-ant"}');
  });
  const { root, storedState } = await workspace({
    "system.md": "# Own\n",
    ".ace/tasks/test.jsonl": tasksOn("t", ["ant", "bee"]),
  });
  const window = await editor.open(root, "system.md");
  await window.command("ACE: Evaluate");
  await window.pick("Another endpoint");
  await window.answer("base URL", server.baseUrl);
  await window.answer("API key for", "made-up-key");
  await window.pick("tiny");
  await window.pick("Start");
  await window.sidebar.getByText("Evaluation finished").waitFor();
  expect(await window.sidebar.locator(".scores").innerText()).toMatch(/50%\s+2 tasks/);
  expect(storedState()).not.toContain("made-up-key");
});

test("proposals are accepted, undone, edited, rejected and restored in the sidebar", async () => {
  const { root, propose, text } = await workspace({ "CLAUDE.md": "# Own\n" });
  await propose(["First rule.", "Second rule.", HOSTILE]);
  const window = await editor.open(root, "CLAUDE.md");
  const { sidebar, page } = window;
  const rows = () => sidebar.locator(".row .text").allInnerTexts();
  await window.showSidebar();
  await expect.poll(rows).toEqual(["First rule.", "Second rule.", HOSTILE]);

  await sidebar.getByText("First rule.").click();
  await sidebar.locator(".diff .added", { hasText: "First rule." }).waitFor();
  await sidebar.getByTitle("Accept (A)").first().click();
  await expect.poll(text).toContain("[err-00001] helpful=0 harmful=0 :: First rule.");
  await expect.poll(rows).toEqual(["Second rule.", HOSTILE]);
  await window.line("# Own").click();
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(rows).toEqual(["First rule.", "Second rule.", HOSTILE]);
  await sidebar.getByText("CLAUDE.md is not saved").waitFor();
  await page.keyboard.press("ControlOrMeta+s");
  await expect.poll(text).toBe("# Own\n");

  await sidebar.getByRole("tree").press("Home");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("r");
  await sidebar.locator(".form input").fill("Too vague");
  await page.keyboard.press("Enter");
  await expect.poll(rows).toEqual(["First rule.", HOSTILE]);
  await page.keyboard.press("Home");
  await page.keyboard.press("e");
  await sidebar.locator(".form textarea").fill("First rule, edited.");
  await page.keyboard.press("Enter");
  await expect.poll(text).toContain(":: First rule, edited.");

  await sidebar.getByRole("tab", { name: "Rejections" }).click();
  await sidebar.getByText("Rejected by you: Too vague").hover();
  await sidebar.getByTitle("Restore (R)").click();
  await sidebar.getByRole("tab", { name: "Proposals" }).click();
  await expect.poll(rows).toEqual(["Second rule.", HOSTILE]);
});

test("a bullet shows its counts inline and on hover, and takes a vote", async () => {
  const file = region(
    "## OTHERS",
    "[misc-00001] helpful=0 harmful=2 :: Weak rule.",
    "## Mine",
    `[misc-00002] helpful=4 harmful=1 :: ${HOSTILE}`,
  );
  const { root, text } = await workspace({ "CLAUDE.md": `${"\n".repeat(12)}${file}` });
  const window = await editor.open(root, "CLAUDE.md");
  const { sidebar, page } = window;
  const counters = () => window.decorations("▲");
  await window.showSidebar();
  await expect.poll(counters).toEqual(["▲0 ▼2", "▲4 ▼1"]);

  const hover = await window.hover("misc-00002");
  expect(await hover.innerText()).toContain("4 helpful · 1 harmful · rank 1 of 2");
  expect(await hover.innerText()).toContain(HOSTILE);
  expect((await hover.locator("a").allInnerTexts()).map((label) => label.trim())).toEqual([
    "Helpful",
    "Harmful",
    "Prove",
    "History",
    "Copy Evidence",
    "Retire",
  ]);
  await hover.locator("a", { hasText: "Helpful" }).click();
  await expect.poll(counters).toEqual(["▲0 ▼2", "▲5 ▼1"]);
  expect(text()).toContain("helpful=4");
  await sidebar.getByRole("button", { name: "Save Counts" }).click();
  await expect.poll(text).toContain("helpful=5");

  const rows = () => sidebar.locator(".row .text").allInnerTexts();
  await sidebar.getByRole("tab", { name: "Playbook" }).click();
  await expect.poll(rows).toEqual([HOSTILE, "Weak rule."]);
  await sidebar.getByRole("combobox").click();
  await sidebar.getByRole("option", { name: "Mine" }).click();
  await expect.poll(rows).toEqual([HOSTILE]);
  await sidebar.getByRole("combobox").click();
  await sidebar.getByRole("option", { name: "All sections" }).click();
  await sidebar.locator("input").fill("weak");
  await expect.poll(rows).toEqual(["Weak rule."]);
  await sidebar.getByText("Weak rule.").click();
  await page.getByText("Ln 15, Col 1").waitFor();
});
