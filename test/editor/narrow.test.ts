// The sidebar at 200 px, with a row of every kind.
import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { region } from "../support/playbooks";
import { repeat, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const editor = sharedEditor();

const LONG =
  "Never edit `generated/` by hand: change the schema, run `npm run codegen`, and commit both, to the very end.";
const FILE = `# Shop\n\n${region(
  "## OTHERS",
  `[misc-00001] helpful=12 harmful=1 :: ${LONG}`,
  "[misc-00002] helpful=1 harmful=0 :: Install with npm.",
  "[misc-00003] helpful=4 harmful=0 :: Install with pnpm.",
  "[misc-00004] helpful=0 harmful=4 :: Delete the lock file.",
)}`;

const said = (number) => ({
  source: `conversation-${number}`,
  label: `Claude Code, ${number} May`,
  ...{ question: "", outcome: "", mistake: "", cause: "", approach: "", insight: "" },
  quote: {
    text: `Open it as a draft, please, as I said ${number} times.`,
    speaker: "user",
    episode: `e${number}`,
    at: "2026-05-01",
  },
});

async function crowdedWorkspace() {
  const crowded = await workspace({ "CLAUDE.md": FILE, "test.jsonl": tasksOn("t", repeat(["ant"], 2)) });
  const conflicts = [{ ids: ["misc-00002", "misc-00003"], reason: "Two package managers." }];
  const reply = {
    text: JSON.stringify({ merges: [], conflicts }),
    usage: { inputTokens: 9, cachedTokens: 0, outputTokens: 9 },
  };
  await crowded.run({ complete: async () => reply }, { kind: "tidy" });
  await crowded.propose([
    { content: "Open every pull request as a draft.", evidence: [1, 2, 3, 4, 5, 6, 7].map(said) },
    "Keep prices in whole cents, and round only when they are shown.",
    LONG,
  ]);
  await crowded.run(scriptedModel(), { kind: "evaluate" });
  return crowded;
}

/** The controls and texts that reach past the right edge, or are cut short in the selected row. */
const OUT_OF_REACH = `[...document.querySelectorAll("main *")]
  .filter((element) => !element.matches(".row:not(.selected) .facts *"))
  .filter((element) => {
    const { right, width } = element.getBoundingClientRect();
    const isCut = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 2;
    const hides = getComputedStyle(element).overflow === "hidden" && !element.closest(".for-readers, .context");
    return width > 1 && (right > innerWidth + 0.5 || (isCut && hides && element.closest(".selected")));
  })
  .map((element) => element.title || element.textContent)`;

test("at 200 px everything is in reach, and the keyboard alone reads and decides", async () => {
  const { root, text } = await crowdedWorkspace();
  const window = await editor.open(root, "CLAUDE.md");
  const { sidebar, page } = window;
  const body = sidebar.locator("body");
  const focused = () => body.evaluate(`document.activeElement.ariaLabel ?? document.activeElement.textContent`);
  const isInView = (locator) =>
    locator.evaluate(async (element) => {
      // A scroll lands with the next frame.
      await new Promise(element.ownerDocument.defaultView.requestAnimationFrame);
      const [{ top, bottom }, list] = [element, element.closest(".list")].map((box) => box.getBoundingClientRect());
      return top >= list.top && bottom <= list.bottom;
    });
  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    await expect.poll(() => body.evaluate(OUT_OF_REACH)).toEqual([]);
  }
  async function tabTo(name, key = "Tab") {
    for (let presses = 0; presses < 12 && !name.test(await focused()); presses++) await press(key);
    expect(await focused()).toMatch(name);
  }
  await window.showSidebar();
  await window.resizeSidebar(200);
  await expect.poll(() => body.evaluate("innerWidth")).toBeLessThanOrEqual(200);
  await window.screenshot("narrow");
  await sidebar.getByRole("tab", { name: "Proposals" }).focus();
  await tabTo(/^Proposals\. /);

  // Tab enters the selected row, and no other.
  await sidebar.locator(".row.selected").waitFor();
  while (!(await sidebar.locator(".row.selected").innerText()).includes("Conflict")) await press("ArrowDown");
  await press("Tab", "Tab");
  expect(await focused()).toMatch(/Keep.*misc-00003/);
  await press("Enter");
  await expect.poll(text).not.toContain("with npm");

  await press("Home");
  while (!(await sidebar.locator(".row.selected").innerText()).includes("draft")) await press("ArrowDown");
  await press("Enter");
  const change = sidebar.locator(".diff .added", { hasText: "draft" });
  await change.waitFor();
  await tabTo(/Show 2 others/);
  await press("Enter", "Escape");
  // The arrows read a row that is taller than the list before they leave it.
  await sidebar.getByText("7 times").waitFor();
  for (let presses = 0; presses < 40 && !(await isInView(change)); presses++) await press("ArrowDown");
  expect(await sidebar.locator(".row.selected").innerText()).toContain("draft");
  expect(await isInView(change)).toBe(true);
  await press("ArrowLeft", "End", "e");
  await press("Escape", "r");
  await page.keyboard.type("Prices have been decimals since the spring, so this no longer holds.\n");
  await sidebar.locator(".form").waitFor({ state: "detached" });

  await tabTo(/^Proposals\d/, "Shift+Tab");
  await press("ArrowRight");
  await tabTo(/^Bullets/);
  expect(await sidebar.locator(".row.selected .text").innerText()).toBe(LONG);
  await tabTo(/^Retire/);
  await tabTo(/^Playbook/, "Shift+Tab");
  await press("ArrowRight");
  await tabTo(/^Rejections, /);
  await sidebar.locator(".row.selected", { hasText: "no longer holds" }).waitFor();
  await press("End");
  expect(await sidebar.locator(".row.selected .text").innerText()).toBe(LONG);

  await press("Home", "r");
  await tabTo(/^Rejections$/, "Shift+Tab");
  await press("Home");
  await tabTo(/^Proposals\. /);
  await press("End");
  await sidebar.locator(".row.selected", { hasText: "whole cents" }).waitFor();
  await sidebar.getByText("Open every pull request").click({ position: { x: 5, y: 5 } });
  await press("ArrowLeft");
  await tabTo(/^You said/);
  await press("Enter");
  await window.line("Open it as a draft").waitFor();
});
