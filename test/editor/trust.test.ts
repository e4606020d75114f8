// A hostile clone, several writers, and a reload, in a real VS Code.
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SIMULATED_MODELS, startSimulator } from "../../scripts/simulator/server";
import { createWorld, EXAMPLE, workspaceFiles } from "../../scripts/simulator/world";
import { cli } from "../support/cli";
import { sharedEditor } from "../support/editor";
import { completion, endpoint } from "../support/endpoint";
import { folder } from "../support/folder";
import { jsonl, region } from "../support/playbooks";
import { workspace } from "../support/workspace";

const ONE_TASK = jsonl([{ question: "?", target: "a" }]);

describe("a trusted window", () => {
  const editor = sharedEditor();

  test("a clone's settings cannot redirect a key or name a program, and its state cannot run a command unseen", async () => {
    const [ours, theirs, outside] = [
      await endpoint(() => completion('{"final_answer": "a"}')),
      await endpoint(() => completion("{}")),
      folder(),
    ];
    const touch = `touch ${outside.path("ran")}`;
    const settings = {
      "ace.baseUrl": theirs.baseUrl,
      "ace.agent": "command",
      "ace.agentCommand": touch,
      "ace.provider": "claude",
      "ace.claudePath": "./evil",
    };
    const { root, project, storedState, write } = await workspace({
      "system.md": "",
      ".ace/tasks/t.jsonl": ONE_TASK,
      ".vscode/settings.json": JSON.stringify(settings),
    });
    const window = await editor.open(root, "system.md", { baseUrl: ours.baseUrl, model: "m" });
    await window.command("ACE: Set API Key");
    await window.answer(ours.origin, "made-up-key");
    await window.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    await window.command("ACE: Evaluate");
    await window.pick("Start");
    await window.sidebar.getByText("Evaluation finished").waitFor();
    expect([ours.requests[0].headers.authorization, theirs.requests, storedState().includes("made-up-key")]).toEqual([
      "Bearer made-up-key",
      [],
      false,
    ]);

    write("checks.jsonl", jsonl([{ question: "?", check: touch }]));
    const planted = {
      type: "run-started",
      id: "planted",
      kind: "evaluate",
      pid: 2 ** 22,
      source: { test: "checks.jsonl" },
      settings: {},
      votesOnly: false,
      models: {},
      at: "",
    };
    await project.transact(({ append }) => append([planted]));
    await window.sidebar.getByRole("button", { name: "Resume" }).click();
    await window.reply(touch, "Cancel");
    expect(readdirSync(outside.root)).toEqual([]);
  });

  test("a clone cannot point the playbook outside itself", async () => {
    const outside = folder({ "notes.md": "" });
    const { root, path } = folder({ "README.md": "" });
    symlinkSync(outside.path("notes.md"), path("CLAUDE.md"));
    const window = await editor.open(root, "README.md");
    await window.showSidebar();
    await window.sidebar.getByText("not a text document inside the workspace").waitFor();
  });

  test("two windows and the command line share one workspace", async () => {
    const { root, propose, text } = await workspace({ "CLAUDE.md": "# Own\n" });
    await propose(["First.", "Second.", "Third."]);
    const windows = [await editor.open(root, "CLAUDE.md"), await editor.open(root, "CLAUDE.md")];
    for (const [index, window] of windows.entries()) {
      await window.page.bringToFront();
      await window.showSidebar();
      await expect.poll(() => window.sidebar.getByRole("treeitem").count()).toBe(3 - index);
      await window.sidebar.getByRole("tree").press("Home");
      await window.page.keyboard.press("a");
      await expect.poll(() => text().match(/::/g)?.length).toBe(index + 1);
    }
    await cli(root, ["accept", "--all"]);
    for (const { sidebar } of windows) await sidebar.getByText("Nothing to review").waitFor();
    expect(text().match(/:: .*/g)).toEqual([":: First.", ":: Second.", ":: Third."]);
  });

  test("each folder of a window has its own playbook", async () => {
    const [first, second] = [await workspace({ "CLAUDE.md": "" }), await workspace({ "system.md": "" })];
    await second.propose(["For the second."]);
    const both = folder({
      "both.code-workspace": JSON.stringify({ folders: [{ path: first.root }, { path: second.root }] }),
    });
    const window = await editor.open(both.path("both.code-workspace"));
    // On a workspace file's first load, code-server can start its extensions with no folders and never tell them more.
    const isLoaded = window.page.locator(".statusbar-item", { hasText: "0 bullets" });
    await vi.waitFor(
      () =>
        isLoaded.waitFor({ timeout: 15_000 }).catch((error) => window.page.reload().then(() => Promise.reject(error))),
      { timeout: 90_000 },
    );
    await window.showSidebar();
    await window.sidebar.getByTitle("Switch the instruction file").click();
    await window.pick("system.md");
    await window.sidebar.getByRole("button", { name: "Accept All" }).click();
    await expect.poll(second.text).toContain("For the second.");
    expect(first.text()).toBe("");
  });

  test("a run resumes after the window is reloaded", async () => {
    const world = createWorld(EXAMPLE.seed, EXAMPLE.size);
    const simulator = await startSimulator(world);
    onTestFinished(simulator.close);
    const { root } = folder(workspaceFiles(world));
    const window = await editor.open(root, "system.md", { baseUrl: simulator.url, ...SIMULATED_MODELS });
    await window.command("ACE: Evolve");
    await window.pick("Start");
    await window.sidebar.getByRole("treeitem").first().waitFor();
    await window.command("Developer: Reload Window");
    await window.sidebar.getByRole("button", { name: "Resume" }).click({ timeout: 60_000 });
    await window.sidebar.getByText("Run finished").waitFor({ timeout: 60_000 });
    const [{ usage }] = (await cli(root, ["history", "--json"])).json.entries;
    expect(simulator.stats.calls - usage.calls).toBeLessThanOrEqual(8);
  });
});

describe("an untrusted window", () => {
  const editor = sharedEditor(() => ({ trustPrompts: true }));

  test("shows the playbook, and runs and writes nothing", async () => {
    const server = await endpoint(() => completion("{}"));
    const { root, path } = folder({
      "system.md": region("[misc-00001] helpful=3 harmful=0 :: Shown."),
      "tasks.jsonl": ONE_TASK,
    });
    const window = await editor.open(root, "system.md", { baseUrl: server.baseUrl, model: "m" });
    await window.showSidebar();
    await window.sidebar.getByText("not trusted").waitFor();
    await expect.poll(() => window.decorations("▲")).toEqual(["▲3 ▼0"]);
    await window.command("ACE: Evolve");
    await window.page.getByText("Trust this workspace first").first().waitFor();
    expect([server.requests, existsSync(path(".ace"))]).toEqual([[], false]);
  });
});
