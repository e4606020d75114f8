// Ending a process and everything that it started.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

interface Running {
  pid: number;
  parent: number;
  /** Known on Linux, for a process with no terminal. */
  cwd?: string;
}

function listProcesses(): Running[] {
  if (process.platform !== "linux") {
    const table = spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
    return [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
      pid: Number(pid),
      parent: Number(parent),
    }));
  }
  return readdirSync("/proc").flatMap((name) => {
    try {
      if (!/^\d+$/.test(name)) return [];
      const [, parent, , , terminal] = readFileSync(`/proc/${name}/stat`, "utf8").split(") ").at(-1)!.split(" ");
      return [
        {
          pid: Number(name),
          parent: Number(parent),
          cwd: terminal === "0" ? readlinkSync(`/proc/${name}/cwd`) : undefined,
        },
      ];
    } catch {
      return [];
    }
  });
}

/** Agents start their tools in groups of their own, and daemons leave their parents; those are known by working in `folder`. */
export function reap(leaders: number[], folder: string): void {
  if (process.platform === "win32")
    return leaders.forEach((pid) => spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]));
  const all = listProcesses();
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
