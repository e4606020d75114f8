import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { UserError } from "../base/errors";
import { turnToSpawn } from "../base/spawning";

export interface GitOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  /** Exit codes up to this one are answers and not failures. */
  okUpTo?: number;
}

/** A hook that runs us has set these for its own repository. */
export const NOT_INHERITED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export async function git(
  cwd: string,
  args: string[],
  { input = "", env, okUpTo = 0 }: GitOptions = {},
): Promise<string> {
  const options = {
    // Not the workspace: Windows would look there first for a git.exe.
    cwd: dirname(process.execPath),
    maxBuffer: 2 ** 28,
    windowsHide: true,
    env: { ...process.env, ...NOT_INHERITED, GIT_OPTIONAL_LOCKS: "0", ...env },
  };
  await turnToSpawn();
  return new Promise((resolve, reject) => {
    const child = execFile(
      "git",
      ["-C", cwd, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", ...args],
      options,
      (error, stdout, stderr) => {
        if (!error || (typeof error.code === "number" && error.code <= okUpTo)) resolve(stdout);
        else if (error.code === "ENOENT") reject(new UserError("git is not installed."));
        else if (stderr.includes("not a git repository")) reject(new UserError(`${cwd} is not in a git repository.`));
        else reject(new UserError(`git failed: ${stderr.trim() || error.message}`));
      },
    );
    child.stdin?.on("error", () => undefined).end(input);
  });
}

export const nulSeparated = (output: string): string[] => output.split("\0").filter(Boolean);
