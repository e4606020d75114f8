// Where agents keep their transcripts. A file's own records have the last word on whose it is.
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { isInside } from "../engine/paths";
import { fileURLToPath } from "node:url";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilotChat } from "./copilot-chat";
import { fields, string, type Format } from "./steps";
import type { Transcript } from "./turns";

/** Past this length, Claude Code cuts a folder's name and adds a hash. */
const MAX_FOLDER_NAME = 200;

export const isWithin = (roots: string[], cwd: string): boolean =>
  isAbsolute(cwd) && roots.some((root) => isInside(root, cwd));

const namesIn = (folder: string, recursive = false): Promise<string[]> =>
  readdir(folder, { recursive }).catch(() => []);

export async function transcriptsIn(folder: string, format: Format, recursive = false): Promise<Transcript[]> {
  return (await namesIn(folder, recursive))
    .filter((name) => /\.jsonl$/i.test(name))
    .sort()
    .map((name) => ({ path: join(folder, name), format }));
}

async function claudeTranscripts(roots: string[]): Promise<Transcript[]> {
  const projects = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects");
  const prefixes = roots.map((root) =>
    `${root.replace(/[^a-zA-Z0-9]/g, "-")}-`.slice(0, MAX_FOLDER_NAME).toLowerCase(),
  );
  const folders = (await namesIn(projects)).filter((name) =>
    prefixes.some((prefix) => `${name}-`.toLowerCase().startsWith(prefix)),
  );
  return (await Promise.all(folders.map((name) => transcriptsIn(join(projects, name), claudeCode)))).flat();
}

async function copilotTranscripts(roots: string[]): Promise<Transcript[]> {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const settings =
    process.platform === "darwin"
      ? join(homedir(), "Library", "Application Support")
      : APPDATA || XDG_CONFIG_HOME || join(homedir(), ".config");
  const found: Transcript[] = [];
  for (const storage of ["Code", "Code - Insiders"].map((edition) =>
    join(settings, edition, "User", "workspaceStorage"),
  )) {
    for (const name of await namesIn(storage)) {
      const folder = await readFile(join(storage, name, "workspace.json"), "utf8")
        .then((text) => fileURLToPath(string(fields(JSON.parse(text)).folder)))
        .catch(() => "");
      if (isWithin(roots, folder))
        found.push(...(await transcriptsIn(join(storage, name, "chatSessions"), copilotChat)));
    }
  }
  return found;
}

export async function agentTranscripts(roots: string[]): Promise<Transcript[]> {
  const codexSessions = join(process.env.CODEX_HOME || join(homedir(), ".codex"), "sessions");
  return (
    await Promise.all([claudeTranscripts(roots), transcriptsIn(codexSessions, codex, true), copilotTranscripts(roots)])
  ).flat();
}
