import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { createLearningStore } from "../../src/app/runs/learning-store";
import { bulletKey } from "../../src/playbook/keys";
import { sharedEditor } from "../support/editor";
import { edit, evolverEndpoint, FOUR_EDITS, SKILLED_AGENT, skillWorkspace } from "../support/harness";
import { region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const editor = sharedEditor();

test("ACE: Evolve Harness asks before it runs code, reports each verdict, and its edits can be accepted and undone", async () => {
  const server = await evolverEndpoint(FOUR_EDITS, [edit("skills/solve.sh", "# knows hard2", ["hard2"])]);
  const { root, path } = skillWorkspace();
  const window = await editor.open(root, "system.md", {
    baseUrl: server.baseUrl,
    model: "m",
    agent: "command",
    agentCommand: SKILLED_AGENT,
    iterations: 2,
  });
  const { sidebar, page } = window;
  await window.command("ACE: Evolve Harness");
  await window.pick("Start");
  await window.line("# knows hard2").waitFor({ timeout: 60_000 });
  await window.screenshot("approve");
  await window.reply("skills/solve.sh", "Approve");
  await sidebar.getByText("2 edits kept, 2 reverted, 1 refused.").waitFor({ timeout: 60_000 });
  await sidebar.getByText("Write skills/useful.md.").click();
  await sidebar.locator(".diff .added", { hasText: "knows hard1" }).waitFor();
  await sidebar.getByTitle("Show Report").click();
  const report = window.webview(1);
  await report.getByText("best: iteration 2").waitFor();
  expect(await report.locator(".edits").innerText()).toMatch(
    /useful.md\s+effective[^]*useless.md\s+ineffective[^]*harmful.md\s+mixed.*Broke easy1[^]*outside.md\s+refused/,
  );
  await window.screenshot("harness");

  expect(existsSync(path("skills"))).toBe(false);
  await sidebar.getByRole("button", { name: "Accept All" }).click();
  await sidebar.getByText("Nothing to review").waitFor();
  await page.getByRole("button", { name: "Review Section" }).click({ position: { x: 40, y: 10 } });
  await page.getByRole("button", { name: "Harness Section" }).click();
  await page.getByRole("treeitem", { name: /solve.sh/ }).waitFor();
  await page.getByRole("button", { name: "History Section" }).click();
  const accepted = page.getByRole("treeitem", { name: /Accepted skills\/useful.md/ });
  await accepted.hover();
  await window.screenshot("components");
  await accepted.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("button", { name: "Harness Section" }).click();
  await page.getByRole("button", { name: "Review Section" }).click({ position: { x: 40, y: 10 } });
  await window.page.getByText("1 proposal", { exact: true }).waitFor();
  expect(existsSync(path("skills/useful.md"))).toBe(false);
});

test("Promote, from the hover of an ignored bullet", async () => {
  const server = await evolverEndpoint([edit(".claude/skills/push/SKILL.md", "Push with care.")]);
  const { root, project, text, read } = await workspace({
    "CLAUDE.md": "\n".repeat(14) + region("[err-00001] helpful=0 harmful=0 :: No force push."),
  });
  const quote = { text: "never force push", speaker: "user", episode: "e", at: "2020-01-01" };
  const rule = bulletKey({ id: "err-00001", content: "No force push." });
  await createLearningStore(project).noteReading([], [{ rule, source: "c", label: "Codex", quote, loaded: true }]);
  const window = await editor.open(root, "CLAUDE.md", { baseUrl: server.baseUrl, model: "m" });
  await window.showSidebar();
  await (await window.hover("err-00001")).locator("a", { hasText: "Promote" }).click();
  await window.reply("this rule", "Send");
  await window.sidebar.getByText("not measured, replaces err-00001").hover();
  await window.screenshot("promote");
  await window.sidebar.getByTitle("Accept (A)").click();
  await expect.poll(text).not.toContain("force");
  expect([read(".claude/skills/push/SKILL.md"), server.asked[0]]).toEqual([
    "Push with care.",
    expect.stringContaining("never force push"),
  ]);
});
