// The loop on the simulated model, through the command line.
import { SIMULATED_MODELS, startSimulator, type SimulatorOptions } from "../simulator/server";
import { BENCHMARK_SIZE, createWorld, workspaceFiles } from "../simulator/world";
import { flagName } from "../../src/cli/flags";
import { round, scratch, timeCli, type Row } from "./support";

export const modelFlags = (url: string): string[] => [
  "--base-url",
  url,
  ...Object.entries(SIMULATED_MODELS).flatMap(([name, model]) => [flagName(name), model]),
];

async function evolve(
  seed: number,
  concurrency: number,
  options: SimulatorOptions & { train?: number } = {},
): Promise<Row> {
  const { train = BENCHMARK_SIZE.train, faults = 0 } = options;
  const world = createWorld(seed, { ...BENCHMARK_SIZE, train });
  const simulator = await startSimulator(world, options);
  const args = ["evolve", "--accept", "--concurrency", String(concurrency), ...modelFlags(simulator.url)];
  const { seconds, json } = await timeCli<{ scores: Record<string, number>; accepted: string[] }>(
    scratch(workspaceFiles(world)),
    args,
  );
  simulator.close();
  const { calls, cost, reflected, leaked } = simulator.stats;
  const test = [json.scores.testBefore!, json.scores.testAfter!].map((score) => round(score, 3)).join(" → ");
  return {
    seed,
    train,
    concurrency,
    faults,
    seconds,
    costM: round(cost / 1e6, 2),
    calls,
    bullets: json.accepted.length,
    test,
    reflected: reflected.size,
    leaked: leaked.size,
  };
}

export async function loop(): Promise<Row[]> {
  const rows = [];
  for (const seed of [1, 2, 3, 4]) rows.push(await evolve(seed, 64));
  return [...rows, await evolve(1, 8), await evolve(1, 64, { faults: 0.2 })];
}
