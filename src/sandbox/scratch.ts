// A folder outside the workspace that goes, with every process started in it, even if we crash.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Scratch {
  folder: string;
  /** Gives the function to call once that process has ended. */
  watch(pid: number): () => void;
  close(): Promise<void>;
}

export async function openScratch(): Promise<Scratch> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "ace-run-")));
  const janitor = spawn(process.execPath, [join(__dirname, "janitor.js"), folder], {
    cwd: tmpdir(),
    env: { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, ELECTRON_RUN_AS_NODE: "1" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  const ended = once(janitor, "exit");
  janitor.stdin.on("error", () => undefined);
  return {
    folder,
    watch(pid) {
      janitor.stdin.write(`+${pid}\n`);
      return () => void janitor.stdin.write(`-${pid}\n`);
    },
    async close() {
      janitor.stdin.end();
      await ended;
    },
  };
}
