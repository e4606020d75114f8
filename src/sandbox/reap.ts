// Ending a process and everything that it started.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { promisify } from "node:util";
import { createTurnstile } from "../base/pacing";

const PROCESSES_PER_TURN = 100;

interface Running {
  pid: number;
  parent: number;
  /** Known on Linux, for a process with no terminal. */
  cwd?: string;
}

const run = promisify(execFile);
const takeTurn = createTurnstile();

function readProcess(pid: string): Running | [] {
  try {
    const [, parent, , , terminal] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
    return {
      pid: Number(pid),
      parent: Number(parent),
      cwd: terminal === "0" ? readlinkSync(`/proc/${pid}/cwd`) : undefined,
    };
  } catch {
    return [];
  }
}

async function listProcesses(): Promise<Running[]> {
  if (process.platform !== "linux") {
    const { stdout } = await run("ps", ["-A", "-o", "pid=,ppid="]);
    return [...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
      pid: Number(pid),
      parent: Number(parent),
    }));
  }
  // Synchronous reads of /proc cost a fraction of the others, so they are made in short turns.
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const running: Running[] = [];
  while (pids.length > 0) {
    await takeTurn();
    running.push(...pids.splice(0, PROCESSES_PER_TURN).flatMap(readProcess));
  }
  return running;
}

/** Agents start their tools in groups of their own, and daemons leave their parents; those are known by working in `folder`. */
export async function reap(leaders: number[], folder: string): Promise<void> {
  if (process.platform === "win32")
    return void (await Promise.allSettled(leaders.map((pid) => run("taskkill", ["/pid", String(pid), "/t", "/f"]))));
  const all = await listProcesses().catch(() => []);
  const doomed = new Set([
    ...leaders,
    ...all.filter(({ cwd }) => `${cwd}/`.startsWith(`${folder}/`)).map(({ pid }) => pid),
  ]);
  for (const pid of doomed) for (const child of all) if (child.parent === pid) doomed.add(child.pid);
  const alive = all.map(({ pid }) => pid).filter((pid) => doomed.has(pid));
  for (const target of [...leaders.map((pid) => -pid), ...alive]) {
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}
