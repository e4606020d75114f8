// What goes wrong unexpectedly can be found in the log, with its place in the source and no secret.
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedEditor } from "../support/editor";
import { FAKE_KEY } from "../support/playbooks";
import { workspace } from "../support/workspace";

const editor = sharedEditor();
const PLAIN_KEY = "plain-words-no-pattern-knows";

function logText() {
  const logs = join(editor.home(), "..", "data", "logs");
  return readdirSync(logs, { recursive: true })
    .filter((name) => name.endsWith("ACE Playbook.log"))
    .map((name) => readFileSync(join(logs, name), "utf8"))
    .join("");
}

test("errors in commands, in the page and in the background reach the log", async () => {
  const { root, path, project, propose } = await workspace({ "CLAUDE.md": "# Own\n" });
  await propose(["First rule."]);
  const window = await editor.open(root, "CLAUDE.md", { baseUrl: "http://127.0.0.1:9/v1" });
  const { sidebar, page } = window;
  await window.showSidebar();
  await window.command("ACE: Set API Key");
  await window.answer("API key for", PLAIN_KEY);
  await sidebar.getByText("First rule.").hover();
  expect(logText()).toBe("");

  rmSync(path(".ace/state/.gitignore"));
  mkdirSync(path(".ace/state/.gitignore"));
  await sidebar.getByTitle("Accept (A)").click();
  await page.locator(".notification-toast", { hasText: "EISDIR" }).getByRole("button", { name: "Show Log" }).click();
  await page
    .locator(".part.panel .view-line", { hasText: /src\/.*\.ts:\d+/ })
    .first()
    .waitFor();
  expect(logText()).toMatch(/\[error\] In the sidebar, accept: Error: EISDIR[^]*\(src\/store\/[\w-]+\.ts:\d+\)/);
  await sidebar.locator(".row:not(.busy)").waitFor();
  await window.screenshot("log");

  const inPage = (script) => sidebar.locator("body").evaluate(script);
  await inPage(`void Promise.reject(new Error("Sent ${PLAIN_KEY} and ${FAKE_KEY}."))`);
  await expect.poll(logText).toContain("In the sidebar: Error: Sent [redacted] and [redacted].");
  expect(await page.locator(".notifications-toasts").innerText()).not.toContain(PLAIN_KEY);

  rmSync(project.ledger.path);
  mkdirSync(project.ledger.path);
  await sidebar.getByRole("button", { name: "Show Log" }).waitFor();
  await expect.poll(logText).toMatch(/\[error\] Reading ace-test-\w+: Error: EISDIR/);

  await inPage(
    `dispatchEvent(new MessageEvent("message", { data: { type: "workspace", workspace: { state: "ready" } } }))`,
  );
  await expect.poll(logText).toMatch(/In the sidebar: TypeError.*\n.*webview\/sidebar\/[\w-]+\.tsx:\d+/);
});
