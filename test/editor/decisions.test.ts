// Accepting into other files, undoing, and telling a deletion from an undo.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { repository } from "../support/git";
import { playbookOf } from "../support/rules";
import { workspace } from "../support/workspace";

const editor = sharedEditor();
const FILE = `# Shop\n\nOwn line.\n\n${playbookOf(["Install with pnpm.", 3])}`;

async function open(root) {
  const window = await editor.open(root, "CLAUDE.md");
  await window.showSidebar();
  await window.page.getByRole("button", { name: "History Section" }).click();
  return Object.assign(window, {
    rows: () => window.sidebar.locator(".row .text").allInnerTexts(),
    async undo(name) {
      const row = window.page.getByRole("treeitem", { name }).first();
      await row.hover();
      await row.getByRole("button", { name: "Undo" }).click();
    },
    async switchTo(name) {
      await window.sidebar.getByTitle("Switch the instruction file").click();
      await window.choice("Another file").waitFor();
      await window.pick(name);
      await window.sidebar.locator(".file", { hasText: name }).waitFor();
    },
  });
}

test("an acceptance into another file is confirmed and undone, and a personal file stays out of shared settings", async () => {
  const { root, read, propose, path } = await workspace({ "CLAUDE.md": FILE, "api/CLAUDE.md": "# API\r\n" });
  const { git, commit } = repository(root);
  commit();
  await propose(["Run api/migrate.sh first.", "Call me Al."]);
  const window = await open(root);
  const { sidebar, page } = window;
  await sidebar.getByText("Run api/migrate.sh first.").click();
  await sidebar.getByRole("button", { name: "Accept into api/CLAUDE.md" }).click();
  await page.locator(".notification-toast", { hasText: "Accepted err-00001 into api/CLAUDE.md." }).waitFor();
  await expect.poll(window.rows).toEqual(["Call me Al."]);
  await window.screenshot("accepted-into");
  await window.undo(/Accepted err-00001 into api/);
  await expect.poll(() => read("api/CLAUDE.md")).toBe("# API\r\n");
  await expect.poll(window.rows).toEqual(["Run api/migrate.sh first.", "Call me Al."]);

  await sidebar.getByText("Call me Al.").click();
  await sidebar.locator(".row", { hasText: "Call me Al." }).getByRole("button", { name: "Accept into…" }).click();
  await window.pick("only for you, and kept out of git");
  await expect.poll(window.rows).toEqual(["Run api/migrate.sh first."]);
  await window.switchTo("CLAUDE.local.md");
  expect([existsSync(path(".vscode")), git("status", "--short").stdout]).toEqual([false, ""]);

  await window.switchTo("api/CLAUDE.md");
  await window.switchTo(/^\s*CLAUDE\.md/);
  git("mv", "CLAUDE.md", "AGENTS.md");
  await sidebar.locator(".file", { hasText: "AGENTS.md" }).waitFor();
  expect(await window.rows()).toEqual(["Run api/migrate.sh first."]);
});

test("in a playbook with no markers, an undo brings a proposal back and a deletion does not", async () => {
  const { root, propose, text } = await workspace({
    "CLAUDE.md": "## OTHERS\n[misc-00001] helpful=0 harmful=0 :: Old.\n",
  });
  await propose([{ content: "New rule.", section: "others" }]);
  const window = await open(root);
  const { sidebar, page } = window;
  await sidebar.getByRole("button", { name: "Accept All" }).click();
  await expect.poll(text).toContain("New rule.");
  await window.line("## OTHERS").click();
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(window.rows).toEqual(["New rule."]);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await sidebar.getByText("Nothing to review").waitFor();

  await window.line("New rule.").click();
  for (const key of ["ControlOrMeta+Shift+k", "ArrowUp", "ControlOrMeta+Shift+k", "ControlOrMeta+s"])
    await page.keyboard.press(key);
  await expect.poll(text).toBe("## OTHERS\n[misc-00001] helpful=0 harmful=0 :: Old.\n");
  await sidebar.getByRole("tab", { name: "Rejections" }).click();
  await sidebar.getByText("You deleted it by hand.").waitFor();
});
