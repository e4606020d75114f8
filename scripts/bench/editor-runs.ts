// In a real VS Code, the features that need a repository, an agent, transcripts or a long history.
import { createLearningStore } from "../../src/app/runs/learning-store";
import { diskDocuments } from "../../src/app/project/documents";
import { Project } from "../../src/app/project/project";
import { bulletKey } from "../../src/playbook/keys";
import { findInstructionFile } from "../../src/app/project/instruction-file";
import { aceSettings } from "../editor/profile";
import type { Window } from "../editor/workbench";
import { longestStall, startProbedWorkbench } from "./probing";
import { AGENT_COMMAND, repositoryWith, startScriptedModel } from "./runs";
import { round, scratch, timeCli, type Row } from "./support";
import { writeTranscripts } from "./transcripts";

/** `start` ends with the click that sets the work going, and `end` waits for its result. */
async function time(
  window: Window,
  root: string,
  feature: string,
  start: () => Promise<void>,
  end: () => Promise<void>,
): Promise<Row> {
  let seconds = 0;
  const stallMs = await longestStall(window, root, feature, async () => {
    await start();
    const began = performance.now();
    await end();
    seconds = round((performance.now() - began) / 1000, 1);
    await window.screenshot(`bench-${feature.split(",")[0]!.replaceAll(" ", "-")}`);
  });
  return { feature, seconds, stallMs };
}

const shown =
  ({ sidebar }: Window, text: string) =>
  (): Promise<void> =>
    sidebar.getByText(text).waitFor({ timeout: 120_000 });

async function inRepository(window: Window, root: string): Promise<Row[]> {
  const { page } = window;
  await window.showSidebar();
  async function harness(): Promise<void> {
    await window.command("ACE: Evolve Harness");
    await window.pick("Start");
  }
  async function mine(): Promise<void> {
    await window.command("ACE: Create Tasks from Git History");
    await window.answer("runs the tests", "sh {files}");
    await window.answer("installs what", "");
    await window.pick("Start");
  }
  const showHistory = (): Promise<void> => page.getByRole("button", { name: "History Section" }).click();
  const historyShown = (): Promise<void> => page.locator(".monaco-list-row", { hasText: "finished" }).first().waitFor();
  return [
    await time(window, root, "Harness, 200 tasks", harness, shown(window, "Harness run finished")),
    await time(window, root, "Mining, 20 commits", mine, shown(window, "Task search finished")),
    await time(window, root, "History, 100 runs", showHistory, historyShown),
  ];
}

async function onTranscripts(window: Window, root: string): Promise<Row[]> {
  const { sidebar } = window;
  await window.showSidebar();
  async function learn(): Promise<void> {
    await window.pick("Start");
    await window.reply("conversations", "Send");
  }
  async function promote(): Promise<void> {
    await sidebar.getByRole("tab", { name: "Playbook" }).click();
    await sidebar.getByRole("button", { name: "Promote to a hook or a skill" }).click();
    await window.reply("this rule", "Send");
  }
  const plan = (): Promise<void> => window.command("ACE: Evolve");
  return [
    await time(window, root, "Planning, 1 GB of transcripts", plan, () => window.choice("Start").waitFor()),
    await time(window, root, "Learning from them", () => plan().then(learn), shown(window, "Run finished")),
    await time(window, root, "Promote", promote, shown(window, "Promotion finished")),
  ];
}

/** The editor offers Promote only for a rule that an agent ignored. */
async function withIgnoredBullet(): Promise<string> {
  const bullet = { id: "err-00001", content: "Never force push." };
  const root = scratch({
    "CLAUDE.md": `<!-- ace:playbook -->\n[${bullet.id}] helpful=0 harmful=0 :: ${bullet.content}\n<!-- /ace:playbook -->\n`,
  });
  const quote = { text: "never force push", speaker: "user", episode: "e", at: "2020-01-01" } as const;
  await createLearningStore(new Project(root, (await findInstructionFile(root))!, diskDocuments)).noteReading(
    [],
    [{ rule: bulletKey(bullet), source: "c", label: "Codex", quote, loaded: true }],
  );
  return root;
}

export async function editorRuns(): Promise<Row[]> {
  const model = await startScriptedModel();
  const workbench = await startProbedWorkbench();
  workbench.profile.configure(
    aceSettings({ iterations: 1 }),
    aceSettings({ baseUrl: model.url, model: "scripted", agent: "command", agentCommand: AGENT_COMMAND }),
  );
  try {
    const repository = await repositoryWith(200);
    for (let run = 0; run < 100; run++)
      await timeCli(repository, [
        "teach",
        `Rule ${run}.`,
        "--token-budget",
        "99999",
        "--base-url",
        model.url,
        "--model",
        "scripted",
      ]);
    const first = await workbench.open(repository, "system.md");
    const rows = await inRepository(first, repository);
    await first.close();
    const shop = await withIgnoredBullet();
    writeTranscripts(workbench.profile.home, shop);
    return [...rows, ...(await onTranscripts(await workbench.open(shop, "CLAUDE.md"), shop))];
  } finally {
    await workbench.close();
    model.close();
  }
}
