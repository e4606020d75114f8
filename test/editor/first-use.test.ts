// What a new user meets first.
import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { workspace } from "../support/workspace";

const editor = sharedEditor();

const NEED_SOMETHING = ["Accept All Proposals", "Save Counts", "Tidy Playbook", "Prove Bullet", "Show Run Report"];

async function offered({ page }, titles) {
  await page.locator(".part.statusbar").click();
  await page.keyboard.press("F1");
  const found = [];
  for (const title of titles) {
    await page.locator(".quick-input-box input").fill(`>ACE: ${title}`);
    await page.waitForTimeout(300);
    if (await page.locator(".quick-input-list").getByText(`ACE: ${title}`, { exact: true }).count()) found.push(title);
  }
  await page.keyboard.press("Escape");
  return found;
}

// It comes first, since VS Code prefers its own walkthrough only in a new profile.
test("the tour opens from the empty sidebar, and leads to a model", async () => {
  const window = await editor.open((await workspace({ "CLAUDE.md": "" })).root, "CLAUDE.md");
  await window.showSidebar();
  await window.sidebar.getByRole("button", { name: "take the tour" }).click();
  await window.page.getByRole("heading", { name: "Get Started with ACE Playbook", level: 2 }).waitFor();
  await window.page.getByRole("button", { name: "Choose Model" }).last().click();
  await window.choice("VS Code's language models").waitFor();
  await window.screenshot("tour");
});

test("the palette offers only what can be done now", async () => {
  const { root, propose } = await workspace({ "CLAUDE.md": "# Shop\n" });
  const window = await editor.open(root, "CLAUDE.md");
  const expectOffered = (titles) =>
    expect.poll(() => offered(window, ["Teach", ...NEED_SOMETHING])).toEqual(["Teach", ...titles]);
  await window.showSidebar();
  await expectOffered([]);
  await propose(["Lint first."]);
  await expectOffered(["Accept All Proposals", "Prove Bullet"]);
  await window.command("ACE: Accept All Proposals");
  await expectOffered(["Tidy Playbook", "Prove Bullet"]);
});
