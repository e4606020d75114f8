// Where agents keep their transcripts. A file's own records have the last word on whose it is.
import { readdir, readFile, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { claudeCode } from "./claude/reader";
import { codex } from "./codex/reader";
import { copilotChat } from "./copilot/chat-reader";
import { copilotEvents } from "./copilot/events-reader";
import { fields, list, string, type Fields, type Format, type Transcript } from "../transcripts/steps";

const namesIn = (folder: string, recursive = false): Promise<string[]> =>
  readdir(folder, { recursive }).catch(() => []);

const inEach = async <Item, T>(items: Item[], find: (item: Item) => Promise<T[]>): Promise<T[]> =>
  (await Promise.all(items.map(find))).flat();

const foldersIn = async (folder: string): Promise<string[]> =>
  (await namesIn(folder)).sort().map((name) => join(folder, name));

export async function transcriptsIn(folder: string, format: Format, recursive = false): Promise<Transcript[]> {
  return (await namesIn(folder, recursive))
    .filter((name) => /\.jsonl(?:\.zst)?$/i.test(name))
    .sort()
    .map((name) => ({ path: join(folder, name), format }));
}

/** People keep a second account beside the first, such as `~/.claude-work`, and name it only when they start the agent. */
async function homesOf(agent: string, configured?: string): Promise<string[]> {
  const beside = (await namesIn(homedir())).filter((name) => new RegExp(`^\\.${agent}(?:$|[-_\\d])`).test(name));
  const homes = [...beside.sort(), join(".config", agent)].map((name) => join(homedir(), name));
  const real = await inEach([configured || [], homes].flat(), (home) =>
    realpath(home).then(
      (real) => [real],
      () => [],
    ),
  );
  return [...new Set(real)];
}

async function claudeTranscripts(): Promise<Transcript[]> {
  const homes = await homesOf("claude", process.env.CLAUDE_CONFIG_DIR);
  const projects = await inEach(homes, (home) => foldersIn(join(home, "projects")));
  return inEach(projects, (project) => transcriptsIn(project, claudeCode));
}

async function codexTranscripts(): Promise<Transcript[]> {
  const homes = await homesOf("codex", process.env.CODEX_HOME);
  const folders = homes.flatMap((home) => ["sessions", "archived_sessions"].map((name) => join(home, name)));
  return inEach(folders, (folder) => transcriptsIn(folder, codex, true));
}

/** A remote folder's address holds its path on that machine. */
const pathOf = (uri: unknown): string => fileURLToPath(string(uri).replace(/^vscode-remote:\/\/[^/]*/, "file://"));

/** A workspace file may have comments and trailing commas. */
async function readSettings(path: string): Promise<Fields> {
  const { jsonrepair } = await import("jsonrepair");
  return fields(JSON.parse(jsonrepair(await readFile(path, "utf8"))));
}

async function foldersOfWindow(storage: string): Promise<string[]> {
  const { folder, workspace } = await readSettings(join(storage, "workspace.json"));
  if (folder) return [pathOf(folder)];
  const file = pathOf(workspace);
  return list((await readSettings(file)).folders).map(({ path, uri }) =>
    uri ? pathOf(uri) : resolve(dirname(file), string(path)),
  );
}

async function windowTranscripts(storage: string): Promise<Transcript[]> {
  const sessions = await transcriptsIn(join(storage, "chatSessions"), copilotChat);
  // Where both exist they tell of the same conversations, and VS Code's own tell more.
  const found =
    sessions.length > 0
      ? sessions
      : await transcriptsIn(join(storage, "GitHub.copilot-chat", "transcripts"), copilotEvents);
  const folders = found.length > 0 ? await foldersOfWindow(storage).catch(() => []) : [];
  return found.map((transcript) => ({ ...transcript, folders }));
}

async function copilotTranscripts(): Promise<Transcript[]> {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const settings =
    process.platform === "darwin"
      ? join(homedir(), "Library", "Application Support")
      : APPDATA || XDG_CONFIG_HOME || join(homedir(), ".config");
  const editors = [
    ...["Code", "Code - Insiders"].map((edition) => join(settings, edition)),
    ...[".vscode-server", ".vscode-server-insiders", ".vscode-remote"].map((name) => join(homedir(), name, "data")),
  ];
  const windows = await inEach(editors, (editor) => foldersIn(join(editor, "User", "workspaceStorage")));
  return inEach(windows, windowTranscripts);
}

/** Of every project on this machine. */
export const agentTranscripts = async (): Promise<Transcript[]> =>
  (await Promise.all([claudeTranscripts(), codexTranscripts(), copilotTranscripts()])).flat();
