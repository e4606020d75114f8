// A process of its own, which cleans up after a run however that ends. Its argument is the run's folder. It reads
// `+PID` and `-PID` lines, and acts when its input closes, which the system does even if the run was killed.
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { reap } from "./reap";

const folder = process.argv[2]!;
const leaders = new Set<number>();

async function cleanUp(): Promise<void> {
  await reap([...leaders], folder);
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

createInterface(process.stdin)
  .on("line", (line) => (line.startsWith("+") ? leaders.add(Number(line)) : leaders.delete(-Number(line))))
  .on("close", () => void cleanUp());
