import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { folder } from "./folder";

/** Starts the built command line with a scratch home and nothing else in its environment. */
export function startCli(cwd, args, env = {}, nodeFlags = []) {
  const home = env.HOME ?? folder().root;
  const child = spawn(process.execPath, [...nodeFlags, resolve("dist/cli.js"), ...args], {
    cwd,
    env: { HOME: home, USERPROFILE: home, ...env },
  });
  const done = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({
      code,
      stdout,
      stderr,
      json: args.includes("--json") && stdout ? JSON.parse(stdout) : undefined,
    }),
  );
  return { child, done };
}

export const cli = (cwd, args, env) => startCli(cwd, args, env).done;
