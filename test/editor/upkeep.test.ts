import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { completion, endpoint } from "../support/endpoint";
import { repository } from "../support/git";
import { region } from "../support/playbooks";
import { repeat, scriptedModel, tasksOn } from "../support/scripted-model";
import { workspace } from "../support/workspace";

const editor = sharedEditor();

const FILE = `# Shop\n\n${region(
  "## OTHERS",
  "[misc-00001] helpful=2 harmful=0 :: Run the tests before you commit.",
  "[misc-00002] helpful=3 harmful=0 :: Test first, then commit.",
  "[misc-00003] helpful=1 harmful=0 :: Install with npm.",
  "[misc-00004] helpful=4 harmful=0 :: Install with pnpm.",
  "[misc-00005] helpful=0 harmful=4 :: Delete the lock file.",
)}`;

test("Tidy merges, settles a conflict and retires, and History compares and restores", async () => {
  const merges = [{ ids: ["misc-00001", "misc-00002"], content: "Run the tests, then commit." }];
  const server = await endpoint(() =>
    completion(
      JSON.stringify({ merges, conflicts: [{ ids: ["misc-00003", "misc-00004"], reason: "Two package managers." }] }),
    ),
  );
  const { root, text } = await workspace({ "CLAUDE.md": FILE });
  const window = await editor.open(root, "CLAUDE.md", { baseUrl: server.baseUrl, model: "tiny" });
  const { sidebar, page } = window;
  await window.command("ACE: Tidy Playbook");
  await window.pick("up to 1 model call");
  await sidebar.getByText("1 merge, 1 conflict, 1 retirement.").waitFor();
  await window.screenshot("tidy");
  await sidebar.getByRole("button", { name: "Keep this one" }).last().click();
  await expect.poll(text).not.toContain("with npm");
  await sidebar.getByRole("button", { name: "Accept All" }).click();
  await expect
    .poll(() => text().match(/helpful.*/g))
    .toEqual(["helpful=5 harmful=0 :: Run the tests, then commit.", "helpful=4 harmful=0 :: Install with pnpm."]);

  await page.getByRole("button", { name: "History Section" }).click();
  const first = page.getByRole("treeitem", { name: /Before the first change/ });
  await first.click();
  await page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await window.screenshot("history");
  await first.getByRole("button", { name: "Restore This Version" }).click();
  await window.dialog("Restore this version", "Restore");
  await expect
    .poll(() =>
      text()
        .match(/\[misc.*/g)
        .sort(),
    )
    .toEqual(FILE.match(/\[misc.*/g));
});

test("the report drills down to a prompt and its reply, and a bullet's history opens from its hover", async () => {
  const words = ["ant", "bee", "cat", "dog", "emu"];
  const { root, run } = await workspace({
    "system.md": "\n".repeat(8),
    "train.jsonl": tasksOn("train", repeat(words.slice(0, 4), 8)),
    "dev.jsonl": tasksOn("dev", repeat(words, 20)),
  });
  await run(scriptedModel(), { evalSteps: 2, concurrency: 1 });
  const window = await editor.open(root, "system.md", { prices: { scripted: { input: 2, output: 8 } } });
  await window.showSidebar();
  await window.sidebar.getByTitle("Show Report").click();
  const report = window.webview(1);
  await report.getByText(/best: step \d/).waitFor();
  expect(await report.locator("tbody").innerText()).toMatch(/Curator\s+scripted.*\$0\.\d+/);
  await report.getByRole("button", { name: "Fixed 16" }).click();
  await window.screenshot("report");
  await report.getByRole("treeitem").first().click();
  await expect
    .poll(() => report.locator(".calls").innerText())
    .toMatch(/what about ant[^]*"final_answer": "unknown"[^]*"final_answer": "code-of-ant"/);
  await window.screenshot("report-calls");

  await window.command("View: Close Editor");
  await window.sidebar.getByRole("button", { name: "Accept All" }).click();
  await (await window.hover("misc-00001")).locator("a", { hasText: "History" }).click();
  await window.webview(1).getByText("proposed as misc-00001").waitFor();
  await window.screenshot("dossier");
});

test("a stale rule and a git conflict have quick fixes", async () => {
  const { root, write, text } = await workspace({
    "CLAUDE.md": FILE.replace("Delete the lock file.", "Run `npm run lint` first."),
    "package.json": "{}",
  });
  const { git, commit } = repository(root);
  commit();
  for (const [branch, votes] of [
    ["theirs", 7],
    ["ours", 3],
  ]) {
    git("checkout", "-b", branch, "main");
    write("CLAUDE.md", text().replace("helpful=2", `helpful=${votes}`));
    commit();
  }
  git("merge", "theirs");
  const window = await editor.open(root, "CLAUDE.md");
  async function quickFix(title) {
    await window.page.locator(".squiggly-error, .squiggly-warning").first().waitFor();
    await window.command("Go to Next Problem (Error, Warning, Info)");
    // Until the light bulb shows, the editor's own request for it would cancel ours.
    await window.page
      .locator(".glyph-margin-widgets [class*=codicon-gutter-lightbulb], .lightBulbWidget")
      .locator("visible=true")
      .first()
      .waitFor();
    await window.page.keyboard.press("ControlOrMeta+.");
    await window.page.locator(".action-widget .monaco-list-row", { hasText: title }).waitFor();
    await window.screenshot(title.split(" ")[0]);
    await window.page.keyboard.press("Enter");
  }
  await quickFix("Merge both sides");
  await window.line("helpful=8").waitFor();
  await window.command("File: Save");
  await window.page.locator(".squiggly-warning").first().waitFor();
  await quickFix("Retire misc-00005");
  await expect.poll(text).toBe(FILE.replace("helpful=2", "helpful=8").replace(/\[misc-00005.*/, "<!-- ace:next 6 -->"));
});

test("once the merge driver is set up, git adds both branches' votes", async () => {
  const { root, write, text } = await workspace({ "CLAUDE.md": FILE });
  const { git, commit } = repository(root);
  commit();
  const window = await editor.open(root, "CLAUDE.md");
  await window.command("ACE: Set Up Git Merge Driver");
  await window.page.getByText("git now merges CLAUDE.md with ACE").first().waitFor();
  for (const [branch, votes] of Object.entries({ theirs: 7, ours: 3 })) {
    git("checkout", "-b", branch, "main");
    write("CLAUDE.md", FILE.replace("helpful=2", `helpful=${votes}`));
    commit();
  }
  expect([git("merge", "theirs").status, text()]).toEqual([0, FILE.replace("helpful=2", "helpful=8")]);
});

test("an import is placed in a nested file, and the playbook is exported", async () => {
  const files = {
    "CLAUDE.md": "# Shop\n\n- Be brief.\n",
    "api/CLAUDE.md": "# API\n",
    "other.txt": "[x-00001] helpful=6 harmful=1 :: Run api/migrate.sh first.\n",
  };
  const { root, read, path } = await workspace(files);
  const window = await editor.open(root, "CLAUDE.md");
  await window.command("ACE: Import Playbook");
  await window.pickFile(path("other.txt"));
  await window.sidebar.getByText("Run api/migrate.sh first.").click();
  await window.sidebar.getByRole("button", { name: "Accept into api/CLAUDE.md" }).waitFor();
  await window.screenshot("place");
  await window.sidebar.getByRole("button", { name: "Copy Evidence" }).click();
  await window.page.getByText("Copied the evidence").first().waitFor();
  await window.sidebar.getByRole("button", { name: "Accept into api/CLAUDE.md" }).click();
  await expect.poll(() => read("api/CLAUDE.md")).toContain("helpful=6 harmful=1 :: Run api/migrate.sh first.");

  await window.line("Be brief").dblclick({ position: { x: 30, y: 8 } });
  await window.command("ACE: Turn Selection into Bullets");
  await expect.poll(() => read("CLAUDE.md")).toContain(":: Be brief.");
  await window.command("ACE: Export Playbook");
  await window.pick("JSON");
  await window.line('"content": "Be brief."').waitFor();
});
