// npm start [-- --local [MODEL]]: opens the packaged extension on a copy of the example workspace.
import { execSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import spawn from "cross-spawn";
import which from "which";
import { messageOf } from "../src/base/errors";
import { findCodeServer, startCodeServer } from "./editor/code-server";
import { aceSettings, createProfile } from "./editor/profile";
import { DEFAULT_LOCAL_MODEL, startLocalModel } from "./local-model";
import { SIMULATED_MODELS, startSimulator } from "./simulator/server";
import { createWorld, EXAMPLE } from "./simulator/world";

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

async function chooseModel(): Promise<object> {
  const { values, positionals } = parseArgs({ options: { local: { type: "boolean" } }, allowPositionals: true });
  if (values.local)
    return startLocalModel(positionals[0] ?? DEFAULT_LOCAL_MODEL).catch((error: unknown) => fail(messageOf(error)));
  const { ACE_BASE_URL: baseUrl, ACE_MODEL: model } = process.env;
  if (baseUrl && model) {
    console.log(`Using ${model} at ${baseUrl}. If it needs a key, run "ACE: Set API Key" in the editor.`);
    return { baseUrl, model };
  }
  console.log("No model is configured, so a SIMULATED model is running on this machine. It knows only this example,");
  console.log('and its scores say nothing about a real model. For a real one, run "ACE: Choose Model" in the editor,');
  console.log(
    "set ACE_BASE_URL and ACE_MODEL, or run `npm start -- --local`, which downloads a 1.9 GB model for llama.cpp.",
  );
  const { url } = await startSimulator(createWorld(EXAMPLE.seed, EXAMPLE.size), { shortBullets: true });
  return { baseUrl: url, ...SIMULATED_MODELS };
}

/** Inside a remote terminal, `code` is a stand-in that cannot open a profile of its own. */
function findDesktop(): string | undefined {
  const hasScreen = process.platform !== "linux" || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const places = ["code", "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code"];
  return hasScreen
    ? places
        .map((place) => which.sync(place, { nothrow: true }) ?? "")
        .find((path) => path && !path.includes("remote-cli"))
    : undefined;
}

// By way of exit, which ends the servers.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
execSync("npm run -s package", { stdio: ["ignore", "ignore", "inherit"] });
const vsix = resolve("ace-playbook.vsix");
// Short, because VS Code keeps a socket in its profile.
const scratch = mkdtempSync(join(tmpdir(), "ace-"));
const workspace = join(scratch, "help-desk");
cpSync("examples/help-desk", workspace, { recursive: true });
const profile = createProfile(scratch);
profile.configure({}, aceSettings(await chooseModel()));
console.log(`\nThe example was copied to ${workspace}. In the editor, press F1 and run "ACE: Evolve".`);

const desktop = findDesktop();
if (desktop) {
  spawn.sync(desktop, [...profile.flags, "--install-extension", vsix], { stdio: "inherit" });
  // --verbose keeps the command, and with it the simulator, alive until the window closes.
  const flags = [...profile.flags, "--verbose", "--disable-workspace-trust", workspace, join(workspace, "system.md")];
  spawn(desktop, flags, { stdio: "ignore" }).on("exit", (code) => process.exit(code ?? 0));
} else {
  const launcher = findCodeServer();
  if (!launcher) fail("Found no editor. Put VS Code's `code`, `code-server` or `micromamba` on the PATH.");
  const password = randomBytes(9).toString("base64url");
  const server = await startCodeServer(launcher, profile, { extensions: [vsix], password });
  console.log(
    `\nOpen      ${server.urlOf(workspace, { openFile: join(workspace, "system.md") })}\nPassword  ${password}\n\nCtrl+C stops it.`,
  );
}
