// Runs a program so that it, and all that it starts, can be ended.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import spawn from "cross-spawn";
import { ModelUnavailable } from "../engine/errors";

/** Of each stream. The end is kept, since that is where results and errors are. */
const MAX_OUTPUT_CHARS = 4_000_000;

export interface Launch {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

function collect(stream: Readable): { text: string } {
  const output = { text: "" };
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    output.text += chunk;
    if (output.text.length > 2 * MAX_OUTPUT_CHARS) output.text = output.text.slice(-MAX_OUTPUT_CHARS);
  });
  return output;
}

function killTree(pid: number): void {
  if (process.platform === "win32") return void spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing was left.
  }
}

export async function runProgram(
  program: string,
  args: string[],
  { cwd, env, input = "", timeoutMs, signal }: Launch,
): Promise<Exit> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const [stdout, stderr] = [collect(child.stdout!), collect(child.stderr!)];
  child.stdin!.on("error", () => undefined).end(input);

  let timedOut = false;
  const kill = (): void => void (child.pid && killTree(child.pid));
  const timer = setTimeout(() => ((timedOut = true), kill()), timeoutMs);
  signal.addEventListener("abort", kill);
  // What it left running would hold its pipes open.
  child.on("exit", kill);
  try {
    const [code] = (await once(child, "close")) as [number | null];
    signal.throwIfAborted();
    return { code, stdout: stdout.text, stderr: stderr.text, timedOut };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new ModelUnavailable(`${program} was not found. Install it, or give its full path.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", kill);
  }
}
