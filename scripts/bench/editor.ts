// The packaged extension in a real VS Code.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { aceSettings } from "../editor/profile";
import type { Workbench } from "../editor/workbench";
import { SIMULATED_MODELS, startSimulator } from "../simulator/server";
import { createWorld, EXAMPLE, type World } from "../simulator/world";
import { fileWithBullets } from "./playbooks";
import { longestStall, probe, startProbedWorkbench } from "./probing";
import { chosen, put, round, scratch, timeCli, type Row } from "./support";

const CASES = {
  "100": { bullets: 100, language: "markdown", train: 64 },
  "1000": { bullets: 1000, language: "markdown", train: 64 },
  "10000": { bullets: 10_000, language: "markdown", train: 64 },
  // So that VS Code's Markdown extension, which shares our process, leaves the file alone.
  plain: { bullets: 10_000, language: "plaintext", train: 64 },
  tasks: { bullets: 100, language: "markdown", train: 10_000 },
};

async function measure(workbench: Workbench, name: string, bullets: number, world: World): Promise<Row> {
  // Under names that do not activate the extension, so that the probe can.
  const root = scratch({
    "prompt.md": fileWithBullets(bullets),
    "other.txt": fileWithBullets(bullets).replaceAll(":: ", ":: Also "),
  });
  const window = await workbench.open(root, "prompt.md");
  const { sidebar } = window;
  await sleep(3000);
  const activation = (await probe(window, root, "activate", `${name} activate`)).ms!;
  for (const split of ["train", "dev"]) {
    const tickets = [...world.tickets.values()].filter((ticket) => ticket.split === split);
    // The slowest format to read.
    put(
      join(root, `.ace/tasks/${split}.yaml`),
      stringify(tickets.map(({ id, question, topic }) => ({ id, question, target: topic.queue }))),
    );
  }
  await window.showSidebar();
  await sidebar.getByRole("tab", { name: "Playbook" }).click();
  await window.command("View: Show Explorer");
  await window.showSidebar();
  await sidebar.getByRole("treeitem").first().waitFor();
  const sinceScript = `performance.getEntriesByName("painted")[0].startTime - performance.getEntriesByName("loaded")[0].startTime`;
  const firstPaint = Number(await sidebar.locator("body").evaluate(sinceScript));

  await window.line("Help desk").click();
  await window.page.keyboard.press("ControlOrMeta+End");
  const { keystroke, hover } = await probe(window, root, "type");
  const accepts = [];
  for (const rule of [1, 2, 3]) {
    put(join(root, "new.txt"), `[new-00001] helpful=0 harmful=0 :: New rule ${rule}.`);
    await timeCli(root, ["import", "--file", "prompt.md", "--token-budget", "9999999", "new.txt"]);
    accepts.push((await probe(window, root, "accept", `${name} accept`)).ms!);
  }

  const finished = (text: string): Promise<void> => sidebar.getByText(text).waitFor({ timeout: 600_000 });
  const steps: Record<string, () => Promise<unknown>> = {
    Evolve: () => window.pick("Start").then(() => finished("Run finished")),
    "Accept All Proposals": () => sleep(3000),
    "Show Run Report": () => sleep(3000),
    "Tidy Playbook": () => window.pick("without a model").then(() => finished("Tidy finished")),
    Evaluate: () => window.pick("Start").then(() => finished("Evaluation finished")),
    async "Prove Bullet"() {
      await window.pick("The whole playbook");
      await window.pick("Start");
      await finished("Proof finished");
    },
    async Teach() {
      await window.answer("differently", "Be brief.");
      await window.reply("your note", "Send");
      await finished("Teaching finished");
    },
    "Import Playbook": () => window.pickFile(join(root, "other.txt")).then(() => sleep(3000)),
    "Export Playbook": () => window.pick("Official ACE text").then(() => sleep(3000)),
  };
  const stalls: Row = {};
  for (const [command, carryOut] of Object.entries(steps)) {
    stalls[command] = await longestStall(window, root, `${name} ${command}`, () =>
      window.command(`ACE: ${command}`).then(carryOut),
    );
  }
  await window.close();
  return {
    activation: round(activation),
    keystroke: round(keystroke!, 1),
    hover: round(hover!, 1),
    firstPaint: round(firstPaint),
    accept: round(accepts.sort((a, b) => a - b)[1]!),
    ...stalls,
  };
}

/** In milliseconds. Under a command's name is the longest stall of the extension host while it ran. */
export async function editor(): Promise<Row[]> {
  const workbench = await startProbedWorkbench();
  try {
    const rows = [];
    for (const [name, { bullets, language, train }] of chosen(CASES)) {
      const world = createWorld(EXAMPLE.seed, { ...EXAMPLE.size, train });
      const simulator = await startSimulator(world, { latencyMs: 50 });
      const settings = { instructionFile: "prompt.md", tokenBudget: 9_999_999, concurrency: train > 1000 ? 64 : 8 };
      workbench.profile.configure(
        { ...aceSettings(settings), "files.associations": { "prompt.md": language } },
        aceSettings({ baseUrl: simulator.url, ...SIMULATED_MODELS }),
      );
      rows.push({ name, ...(await measure(workbench, name, bullets, world).finally(simulator.close)) });
    }
    return rows;
  } finally {
    await workbench.close();
  }
}
