// VS Code keeps Copilot's conversations by window, and says beside them which folders that window had open.
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { foldersIn, inEach, transcriptsIn } from "../../transcripts/folders";
import { fields, list, string, type Fields, type Transcript } from "../../transcripts/steps";
import { copilotChat } from "./chat-reader";
import { copilotEvents } from "./events-reader";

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

export async function copilotTranscripts(): Promise<Transcript[]> {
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
