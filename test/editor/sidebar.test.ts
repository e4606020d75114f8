// Deciding in the sidebar: one action for one gesture, on the row that was seen, and no typing lost.
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { FAKE_KEY, region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const editor = sharedEditor();

const WORDS = "ant bee cat dog emu fox gnu hen ibis jay koi lynx mole newt owl pug quail ram".split(" ");
const rules = (from, to) => WORDS.slice(from, to).map((word) => `${word}.`);
const bulletsIn = (text) => [...text.matchAll(/:: (.*)/g)].map(([, content]) => content);
const OWN = "# Own\n\nTrailing spaces stay.   \n";

async function openSidebar(root, file = "CLAUDE.md") {
  const window = await editor.open(root, file);
  const { sidebar, page } = window;
  await window.showSidebar();
  return {
    window,
    sidebar,
    page,
    expectRows: (texts) => expect.poll(() => sidebar.locator(".row .text").allInnerTexts()).toEqual(texts),
    selected: () => sidebar.locator(".row.selected .text").innerText(),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}

test("accepting keeps the focus, wherever the file is", async () => {
  const { root, propose, text, read } = await workspace({
    "CLAUDE.md": OWN,
    "notes.txt": "Notes\n",
    ".vscode/settings.json": JSON.stringify({ "files.trimTrailingWhitespace": true }),
  });
  await propose(rules(0, 16));
  const { window, sidebar, page, press, selected } = await openSidebar(root);
  const frontTab = () => page.locator(".editor-group-container.active .tab.active").innerText();
  let count = 0;
  async function acceptThree() {
    const before = await frontTab();
    await sidebar.getByRole("tree").press("Home");
    await press("a");
    await expect.poll(() => bulletsIn(text())).toEqual(rules(0, count + 1));
    await sidebar.getByText(WORDS[count] + ".", { exact: true }).waitFor({ state: "detached" });
    // These two come faster than the write.
    await press("a", "a");
    count += 3;
    await expect.poll(() => bulletsIn(text())).toEqual(rules(0, count));
    await sidebar.locator(".row.busy").first().waitFor({ state: "detached" });
    expect(await selected()).toBe(`${WORDS[count]}.`);
    expect(text().startsWith(OWN)).toBe(true);
    expect(await frontTab()).toBe(before);
    expect(await page.locator(".tab.dirty").count()).toBe(0);
  }
  async function openNotes() {
    await window.command("Go to File...");
    await page.locator(".quick-input-box input").fill("notes.txt");
    await window.pick("notes.txt");
    await window.line("Notes").waitFor();
  }
  async function undoInFile() {
    await window.line(`:: ${WORDS[count - 1]}.`).click();
    await press("ControlOrMeta+z");
    await window.line(`:: ${WORDS[count - 1]}.`).waitFor({ state: "detached" });
    await sidebar.getByText(`${WORDS[count - 1]}.`, { exact: true }).waitFor();
    await press("ControlOrMeta+Shift+z");
    await page.locator(".tab.dirty").waitFor({ state: "detached" });
    await sidebar.getByText(`${WORDS[count - 1]}.`, { exact: true }).waitFor({ state: "detached" });
  }

  // In front.
  await acceptThree();
  await undoInFile();

  // In a background tab.
  await openNotes();
  await acceptThree();
  await page.locator(".tab", { hasText: "CLAUDE.md" }).click();
  await undoInFile();

  // In another group.
  await page.locator(".tab", { hasText: "notes.txt" }).click();
  await window.command("View: Move Editor into Next Group");
  await acceptThree();
  await undoInFile();

  // With unsaved text, in another group.
  await window.line("# Own").click();
  await press("End", "!");
  await window.line("Notes").click();
  await sidebar.getByText("CLAUDE.md is not saved").waitFor();
  await sidebar.getByRole("tree").press("Home");
  await press("a", "a");
  await window.line(`:: ${WORDS[count + 1]}.`).waitFor();
  expect(bulletsIn(text())).toEqual(rules(0, count));
  await window.line("# Own!").click();
  await window.command("File: Save without Formatting");
  count += 2;
  await expect.poll(() => bulletsIn(text())).toEqual(rules(0, count));

  // Not open.
  await window.line("# Own!").click();
  await press("End", "Backspace");
  await window.command("File: Save without Formatting");
  await expect.poll(text).toContain(OWN);
  await window.command("View: Close Editor");
  await acceptThree();
  expect(read("notes.txt")).toBe("Notes\n");
});

test("a file that is open under the name of a link shows what is accepted", async () => {
  const { root, path, propose } = await workspace({ "AGENTS.md": OWN });
  symlinkSync("AGENTS.md", path("CLAUDE.md"));
  await propose(rules(0, 2));
  const { window, sidebar, press } = await openSidebar(root);
  await window.command("View: New Editor Group to the Right");
  await sidebar.getByRole("tree").press("Home");
  await press("a");
  await window.line(":: ant.").waitFor();
});

test("a double click acts once, and the selection skips no row", async () => {
  const bullets = rules(10, 16).map((rule, index) => `[misc-0000${index + 1}] helpful=0 harmful=0 :: ${rule}`);
  const { root, propose, text } = await workspace({ "CLAUDE.md": region("## OTHERS", ...bullets) });
  await propose(rules(0, 5));
  const { window, sidebar, page, press, expectRows, selected } = await openSidebar(root);
  const tab = (name) => sidebar.getByRole("tab", { name }).click();
  async function doubleClickFirst(title, between) {
    await sidebar.getByRole("treeitem").first().hover();
    await window.doubleClick(sidebar.getByTitle(title).first(), between);
  }

  await doubleClickFirst("Accept (A)", () => expectRows(rules(1, 5)));
  await doubleClickFirst("Reject (R)", () => sidebar.locator(".form").waitFor());
  await page.keyboard.type("a reason");
  await window.doubleClick(sidebar.locator(".form").getByRole("button", { name: "Reject" }), () =>
    expectRows(rules(2, 5)),
  );
  await press("r");
  await page.keyboard.type("another\n");
  await expectRows(rules(3, 5));
  expect(bulletsIn(text()).sort()).toEqual(["ant.", ...rules(10, 16)]);

  await tab("Playbook");
  await sidebar.getByText("koi.").click();
  await press("Delete");
  await sidebar.getByText("koi.").waitFor({ state: "detached" });
  expect(await selected()).toBe("lynx.");
  await press("Delete", "Delete");
  await sidebar.getByText("mole.").waitFor({ state: "detached" });
  expect(await selected()).toBe("newt.");
  await window.doubleClick(sidebar.locator(".row.selected").getByTitle("Retire"), () =>
    sidebar.getByText("newt.").waitFor({ state: "detached" }),
  );

  await tab("Rejections");
  await expectRows(["newt.", "mole.", "lynx.", "koi.", "cat.", "bee."]);
  await sidebar.getByText("Rejected by you: a reason").waitFor();
  await doubleClickFirst("Restore (R)", () => expectRows(["mole.", "lynx.", "koi.", "cat.", "bee."]));
  await press("r", "r");
  await expectRows(["koi.", "cat.", "bee."]);

  await tab("Proposals");
  await window.doubleClick(sidebar.getByRole("button", { name: "Accept All" }), async () => {
    await sidebar.getByText("Nothing to review").waitFor();
    await propose(rules(5, 7));
    await expectRows(rules(5, 7));
  });
  await sidebar.getByRole("tree").press("End");
  await press("a");
  await expectRows(["fox."]);
  expect(bulletsIn(text()).sort().join("")).toBe("ant.dog.emu.gnu.lynx.mole.newt.owl.pug.");
  expect(await page.locator(".notification-toast").count()).toBe(0);
});

test("a refused edit stays in its form, with the reason", async () => {
  const { root, propose, text } = await workspace({ "CLAUDE.md": OWN });
  await propose(rules(0, 3));
  const { window, sidebar, page, press, expectRows } = await openSidebar(root);
  const field = sidebar.locator(".form textarea");
  async function expectRefusal(typed, reason) {
    await sidebar.getByRole("alert").filter({ hasText: reason }).waitFor();
    expect(await field.inputValue()).toBe(typed);
  }

  await sidebar.getByRole("tree").press("Home");
  await press("e");
  await field.fill(`Use ${FAKE_KEY}`);
  await press("Enter");
  await expectRefusal(`Use ${FAKE_KEY}`, "secret");
  await window.screenshot("refused-edit");

  await press("ControlOrMeta+a", "Backspace", "Enter");
  await expectRefusal("", /empty|no text/i);

  await press("Escape", "End", "a");
  await expectRows(rules(0, 2));
  const before = text();
  await press("Home", "e");
  await field.fill("cat.");
  await press("Enter");
  await expectRefusal("cat.", "already says");

  const doubtful = "Log in with password=Tr0ub4dor3xQ9";
  await field.fill(doubtful);
  await press("Enter");
  await window.dialog("looks like a secret", "Cancel");
  await expectRefusal(doubtful, "looks like a secret");

  // Neither a form on another row nor hiding the view loses the typing.
  await sidebar.getByRole("tree").press("End");
  await press("r", "Escape");
  await window.command("View: Show Explorer");
  await window.showSidebar();
  await expectRefusal(doubtful, "looks like a secret");
  expect([text(), await page.locator(".notification-toast").count()]).toEqual([before, 0]);

  await sidebar.getByRole("button", { name: "Accept All (1 of 2)" }).waitFor();
  await field.fill("Mended.");
  await press("Enter", "a");
  await sidebar.getByText("Nothing to review").waitFor();
  expect(bulletsIn(text())).toEqual(["cat.", "Mended.", "bee."]);
});
