// Runs a program so that it, and all that it starts, can be ended.
import { spawn as spawnVerbatim } from "node:child_process";
import { once } from "node:events";
import { delimiter, isAbsolute, join } from "node:path";
import type { Readable } from "node:stream";
import spawn from "cross-spawn";
import which from "which";
import { ModelUnavailable } from "../base/errors";
import { NOT_INHERITED } from "../git/git";
import { turnToSpawn } from "../base/spawning";
import { reap } from "./reap";

/** Of each stream. The end is kept, since that is where results and errors are. */
const MAX_OUTPUT_CHARS = 4_000_000;

const PIPE_GRACE_MS = 2000;
const NOT_PASSED_ON = {
  ...NOT_INHERITED,
  ACE_API_KEY: undefined,
  ELECTRON_RUN_AS_NODE: undefined,
  OLDPWD: undefined,
  INIT_CWD: undefined,
};

export interface Launch {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** Asked as output arrives. */
  shouldStop?(stdout: string): boolean;
  watch?(pid: number): () => void;
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  /** By `shouldStop`. */
  wasStopped: boolean;
}

function collect(stream: Readable): { text: string } {
  const output = { text: "" };
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    output.text += chunk;
    if (output.text.length > 2 * MAX_OUTPUT_CHARS) output.text = output.text.slice(-MAX_OUTPUT_CHARS);
  });
  return output;
}

export const shellCommand = (command: string): { program: string; args: string[] } =>
  process.platform === "win32"
    ? { program: process.env.ComSpec ?? "cmd.exe", args: ["/d", "/s", "/c", `"${command}"`] }
    : { program: "/bin/sh", args: ["-c", command] };

const notFound = (program: string): Error =>
  new ModelUnavailable(`${program} was not found. Install it, or give its full path.`);

/** Windows, and a PATH with a relative entry, would otherwise look among the workspace's own files first. */
async function locate(program: string): Promise<string> {
  if (isAbsolute(program)) return program;
  for (const folder of (process.env.PATH ?? "").split(delimiter).filter(isAbsolute)) {
    const found = await which(join(folder, program), { nothrow: true });
    if (found) return found;
  }
  throw notFound(program);
}

/** `cwd` must be a folder of the program's own: whatever else is working in it is ended too. */
export async function runProgram(name: string, args: string[], launch: Launch): Promise<Exit> {
  const { cwd, input = "", timeoutMs, signal } = launch;
  const program = await locate(name);
  await turnToSpawn();
  signal.throwIfAborted();
  const env = { ...process.env, ...NOT_PASSED_ON, PWD: cwd, ...launch.env };
  const options = { cwd, env, detached: process.platform !== "win32", windowsHide: true };
  const child =
    args[0] === "/d"
      ? spawnVerbatim(program, args, { ...options, windowsVerbatimArguments: true })
      : spawn(program, args, options);
  const [stdout, stderr] = [collect(child.stdout!), collect(child.stderr!)];
  child.stdin!.on("error", () => undefined).end(input);

  const ending = { timedOut: false, wasStopped: false };
  const unwatch = child.pid ? launch.watch?.(child.pid) : undefined;
  const reapings: Promise<void>[] = [];
  const kill = (): void => void (child.pid && reapings.push(reap([child.pid], cwd)));
  function endEarly(reason: keyof typeof ending): void {
    ending[reason] = true;
    kill();
  }
  const timer = setTimeout(() => endEarly("timedOut"), timeoutMs);
  child.stdout!.on("data", () => {
    if (!ending.wasStopped && launch.shouldStop?.(stdout.text)) endEarly("wasStopped");
  });
  signal.addEventListener("abort", kill);
  child.on("exit", () => {
    // What it left running would hold its pipes open.
    kill();
    setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream!.destroy()), PIPE_GRACE_MS).unref();
  });
  try {
    const [code] = (await once(child, "close")) as [number | null];
    signal.throwIfAborted();
    return { code, stdout: stdout.text, stderr: stderr.text, ...ending };
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === "ENOENT" ? notFound(program) : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", kill);
    await Promise.all(reapings);
    unwatch?.();
  }
}
