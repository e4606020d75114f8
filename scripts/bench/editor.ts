// The packaged extension in a real VS Code.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { aceSettings } from "../editor/profile";
import { startWorkbench, type Window, type Workbench } from "../editor/workbench";
import { SIMULATED_MODELS, startSimulator } from "../simulator/server";
import { createWorld, EXAMPLE, workspaceFiles } from "../simulator/world";
import { fileWithBullets } from "./playbooks";
import { put, round, scratch, timeCli, type Row } from "./support";

const PROBES = ["activate", "type", "accept", "stall"];

async function packageProbe(): Promise<string> {
  const commands = PROBES.map((name) => ({ command: `probe.${name}`, title: `Probe ${name}` }));
  const manifest = {
    name: "probe",
    publisher: "bench",
    version: "0.0.1",
    engines: { vscode: "^1.99.0" },
    main: "probe.js",
    files: ["probe.js"],
    activationEvents: [],
    contributes: { commands },
  };
  const cwd = scratch({ "package.json": JSON.stringify(manifest) });
  await build({
    entryPoints: ["scripts/bench/probe.ts"],
    outdir: cwd,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  await createVSIX({
    cwd,
    packagePath: join(cwd, "probe.vsix"),
    dependencies: false,
    skipLicense: true,
    allowMissingRepository: true,
  });
  return join(cwd, "probe.vsix");
}

async function probe(window: Window, root: string, name: string): Promise<Record<string, number>> {
  const path = join(root, "probe.json");
  rmSync(path, { force: true });
  await window.command(`Probe ${name}`);
  while (!existsSync(path)) await sleep(100);
  await sleep(500);
  return JSON.parse(readFileSync(path, "utf8")) as Record<string, number>;
}

async function measure(workbench: Workbench, bullets: number): Promise<Row> {
  // Under names that do not activate the extension, so that the probe can.
  const tasks = workspaceFiles(createWorld(EXAMPLE.seed, EXAMPLE.size));
  const root = scratch({
    "prompt.md": fileWithBullets(bullets),
    "train.jsonl": tasks[".ace/tasks/train.jsonl"]!,
    "dev.jsonl": tasks[".ace/tasks/dev.jsonl"]!,
  });
  const window = await workbench.open(root, "prompt.md");
  const { sidebar } = window;
  await sleep(3000);
  const activation = (await probe(window, root, "activate")).ms!;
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
    accepts.push((await probe(window, root, "accept")).ms!);
  }

  async function stallOf(command: string, choice?: string, end?: string): Promise<number> {
    await probe(window, root, "stall");
    await window.command(command);
    if (choice) await window.pick(choice);
    await (end ? sidebar.getByText(end).waitFor({ timeout: 600_000 }) : sleep(3000));
    return round((await probe(window, root, "stall")).ms!);
  }
  const stalls = {
    stallEvolve: await stallOf("ACE: Evolve", "Start", "Run finished"),
    stallAcceptAll: await stallOf("ACE: Accept All Proposals"),
    stallReport: await stallOf("ACE: Show Run Report"),
  };
  const stallTidy = await stallOf("ACE: Tidy Playbook", "without a model", "Tidy finished");
  await window.close();
  return {
    bullets,
    activation: round(activation),
    keystroke: round(keystroke!, 1),
    hover: round(hover!, 1),
    firstPaint: round(firstPaint),
    accept: round(accepts.sort((a, b) => a - b)[1]!),
    ...stalls,
    stallTidy,
  };
}

/** In milliseconds. */
export async function editor(): Promise<Row[]> {
  const simulator = await startSimulator(createWorld(EXAMPLE.seed, EXAMPLE.size), { latencyMs: 50 });
  const workbench = await startWorkbench({ extensions: [await packageProbe()] });
  try {
    const rows = [];
    for (const size of (process.env.ACE_BENCH_BULLETS ?? "100,1000,10000,10000 plaintext").split(",")) {
      // As plain text, the file is not also parsed by VS Code's Markdown extension, which shares our process.
      const [bullets, language = "markdown"] = size.split(" ");
      workbench.profile.configure(
        {
          ...aceSettings({ instructionFile: "prompt.md", tokenBudget: 9_999_999 }),
          "files.associations": { "prompt.md": language },
        },
        aceSettings({ baseUrl: simulator.url, ...SIMULATED_MODELS }),
      );
      rows.push({ language, ...(await measure(workbench, Number(bullets))) });
    }
    return rows;
  } finally {
    await workbench.close();
    simulator.close();
  }
}
