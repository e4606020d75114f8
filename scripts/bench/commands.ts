// Each command as a whole process, at the usual size and far above it.
import { statSync } from "node:fs";
import { join } from "node:path";
import { diskDocuments } from "../../src/app/project/documents";
import { Project } from "../../src/app/project/project";
import { buildReport } from "../../src/app/runs/report";
import { digest } from "../../src/base/digest";
import { groupPairs, pairsByCosine, pairsByWords } from "../../src/engine/tidy/shortlist";
import { parsePlaybook } from "../../src/playbook/parse";
import { findInstructionFile } from "../../src/app/project/instruction-file";
import { cachedVectors } from "../../src/store/vector-cache";
import { startSimulator } from "../simulator/server";
import { BENCHMARK_SIZE, createWorld, EXAMPLE, workspaceFiles } from "../simulator/world";
import { modelFlags } from "./loop";
import { fileWithBullets } from "./playbooks";
import { put, round, scratch, timeCli, timeHere, type Row } from "./support";

const BUDGET = ["--token-budget", "9999999"];

async function onPlaybook(bullets: number): Promise<Row> {
  const text = fileWithBullets(bullets);
  const root = scratch({
    "system.md": "",
    "source.md": text,
    base: text,
    ours: text.replaceAll("helpful=1 ", "helpful=2 "),
    theirs: text.replaceAll("harmful=0", "harmful=3"),
  });
  const time = async (...args: string[]): Promise<number> => (await timeCli(root, args)).seconds;
  const row = {
    case: `${bullets} bullets`,
    import: await time("import", "source.md", ...BUDGET),
    accept: await time("accept", "--all"),
  };
  const fresh = scratch({ "CLAUDE.md": text });
  return {
    ...row,
    list: (await timeCli(fresh, ["list"])).seconds,
    check: await time("check", ...BUDGET),
    tidy: await time("tidy", ...BUDGET),
    export: await time("export"),
    merge: await time("merge", "base", "ours", "theirs"),
  };
}

async function onManyTasks(): Promise<Row> {
  const world = createWorld(4, { ...BENCHMARK_SIZE, train: 10_000 });
  const simulator = await startSimulator(world, { latencyMs: 0 });
  const root = scratch(workspaceFiles(world));
  const { seconds, json } = await timeCli<{ run: string }>(root, [
    "evolve",
    "--concurrency",
    "64",
    ...modelFlags(simulator.url),
  ]);
  simulator.close();
  const project = new Project(root, (await findInstructionFile(root))!, diskDocuments);
  const report = await timeHere(() => buildReport(project, json.run));
  return {
    case: "10,000 tasks, no latency",
    evolve: seconds,
    list: (await timeCli(root, ["list"])).seconds,
    report: report.seconds,
    stallMs: report.stallMs,
  };
}

async function onManyRuns(): Promise<Row> {
  const root = scratch();
  for (let run = 0; run < 100; run++) {
    const world = createWorld(100 + run, { ...EXAMPLE.size, dev: 0, test: 0 });
    const simulator = await startSimulator(world, { latencyMs: 0, shortBullets: true });
    const files = workspaceFiles(world);
    put(join(root, "train.jsonl"), files[".ace/tasks/train.jsonl"]!);
    if (run === 0) put(join(root, "system.md"), files["system.md"]!);
    await timeCli(root, ["evolve", "--accept", ...modelFlags(simulator.url)]);
    simulator.close();
  }
  return {
    case: "100 runs of history",
    list: (await timeCli(root, ["list"])).seconds,
    history: (await timeCli(root, ["history"])).seconds,
  };
}

/** Random vectors around a common direction, so that unrelated texts have a cosine of about 0.3, as with real models. */
async function onShortlists(): Promise<Row[]> {
  const texts = parsePlaybook(fileWithBullets(5000)).bullets.map(({ content }) => content);
  function vectorOf(text: string): Float32Array {
    let state = parseInt(digest(text).slice(0, 7), 16) + 1;
    return Float32Array.from({ length: 768 }, () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647 - 0.31);
  }
  const [root, embed] = [
    scratch(),
    { model: "random", vectors: (some: string[]) => Promise.resolve(some.map(vectorOf)) },
  ];
  const vectors = (): Promise<Float32Array[]> => cachedVectors(root, embed, texts, new AbortController().signal);
  await vectors();
  const timings = {
    "cached vectors": await timeHere(async () => groupPairs(await pairsByCosine(await vectors(), 0.9))),
    words: await timeHere(async () => groupPairs(await pairsByWords(texts))),
  };
  return Object.entries(timings).map(([name, { seconds, stallMs }]) => ({
    case: `group 5,000 by ${name}`,
    tidy: seconds,
    stallMs,
  }));
}

export async function commands(): Promise<Row[]> {
  console.log(`ace-playbook.vsix: ${round(statSync("ace-playbook.vsix").size / 1e6, 2)} MB. Times are in seconds.`);
  return [
    await onPlaybook(100),
    await onPlaybook(10_000),
    ...(await onShortlists()),
    await onManyTasks(),
    await onManyRuns(),
  ];
}
