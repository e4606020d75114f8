// Finds or installs code-server, which is VS Code served to a browser, and starts it on a profile of its own.
import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import which from "which";
import { installFlags, type Profile } from "./profile";

const PINNED_VERSION = "4.114.0";

/** A program and its first arguments. */
export type Launcher = [string, ...string[]];

/** ACE_CODE_SERVER_VERSION asks for one version from conda-forge, whatever is on the PATH. */
export function findCodeServer(): Launcher | undefined {
  const wanted = process.env.ACE_CODE_SERVER_VERSION;
  const onPath = wanted ? null : which.sync("code-server", { nothrow: true });
  if (onPath) return [onPath];

  const version = wanted ?? PINNED_VERSION;
  const prefix = resolve(".cache", `code-server-${version}`);
  // The package's own wrapper would take whichever `node` is on the PATH.
  const launcher: Launcher = [
    join(prefix, "bin", "node"),
    join(prefix, "share", "code-server", "out", "node", "entry.js"),
  ];
  if (launcher.every((path) => existsSync(path))) return launcher;
  if (process.platform === "win32" || !which.sync("micromamba", { nothrow: true })) return undefined;
  console.error(`Installing code-server ${version} from conda-forge into .cache/`);
  execFileSync("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", `code-server=${version}`], {
    stdio: "inherit",
  });
  return launcher;
}

export interface CodeServer {
  origin: string;
  /** Opens a folder or a .code-workspace file. The payload's values are paths. */
  urlOf(folder: string, payload: Record<string, string>): string;
  stop(): void;
}

export interface ServeOptions {
  /** The .vsix files to install. */
  extensions?: string[];
  /** Without one, anyone on this machine can use the editor, which suits only tests. */
  password?: string;
  env?: Record<string, string>;
  trustPrompts?: boolean;
}

export async function startCodeServer(
  [program, ...first]: Launcher,
  profile: Profile,
  options: ServeOptions,
): Promise<CodeServer> {
  const { extensions = [], password, trustPrompts } = options;
  const env = {
    PATH: process.env.PATH,
    HOME: profile.home,
    EXTENSIONS_GALLERY: "{}",
    PASSWORD: password,
    ...options.env,
  };
  const base = [...first, ...profile.flags];
  if (extensions.length > 0) execFileSync(program, [...base, ...installFlags(extensions)], { env });

  const flags = [
    "--auth",
    password ? "password" : "none",
    "--bind-addr",
    "127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  if (!trustPrompts) flags.push("--disable-workspace-trust");
  const server = spawn(program, [...base, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  function stop(): void {
    process.off("exit", stop);
    if (server.exitCode === null && !server.signalCode) process.kill(-server.pid!, "SIGKILL");
  }
  process.on("exit", stop);

  for await (const line of createInterface(server.stdout)) {
    const host = /HTTP server listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
    if (!host) continue;
    server.stdout.resume();
    const remote = (payload: Record<string, string>): string =>
      JSON.stringify(Object.entries(payload).map(([name, path]) => [name, `vscode-remote://${host}${path}`]));
    const urlOf: CodeServer["urlOf"] = (folder, payload) =>
      `http://${host}/?${new URLSearchParams({ [folder.endsWith(".code-workspace") ? "workspace" : "folder"]: folder, payload: remote(payload) }).toString()}`;
    return { origin: `http://${host}`, urlOf, stop };
  }
  throw new Error("code-server ended before it was ready.");
}
