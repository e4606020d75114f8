// Choosing and creating the instruction file.
import { realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Project } from "../app/project";
import { listInstructionFiles } from "../store/instruction-file";
import { plannedFile, settlePlanOn, type NewFileName } from "../store/planned-file";
import { revealLine } from "./documents";
import { requireTrust } from "./guards";
import type { Runner } from "./runner";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

export async function switchFile(sessions: Sessions, runner: Runner): Promise<void> {
  const active = sessions.requireActive();
  const planned = active.current.state === "ready" && active.current.project.file.isPlanned && active.current.project;
  const rename = { label: "$(new-file) Create another file on acceptance…", session: active };
  const found = await Promise.all(
    sessions.all.map(async (session) =>
      (await listInstructionFiles(await realpath(session.folder.uri.fsPath))).map(({ name }) => ({
        label: name,
        description: sessions.all.length > 1 ? session.folder.name : undefined,
        session,
      })),
    ),
  );
  const other = { label: "$(folder-opened) Another file…", session: active };
  const picked = await vscode.window.showQuickPick([...found.flat(), ...(planned ? [rename] : []), other], {
    title: "ACE: Instruction File",
    placeHolder: "Which file holds the playbook?",
  });
  if (!picked) return;
  if (picked === rename && planned) {
    runner.assertIdle();
    return renamePlanned(active, planned);
  }
  if (picked !== other) return useFile(sessions, picked.session, picked.label);
  const [uri] =
    (await vscode.window.showOpenDialog({ defaultUri: other.session.folder.uri, openLabel: "Use File" })) ?? [];
  if (!uri) return;
  const owner = sessions.all.find(({ folder }) => folder.index === vscode.workspace.getWorkspaceFolder(uri)?.index);
  return useFile(sessions, owner ?? other.session, vscode.workspace.asRelativePath(uri, false));
}

async function useFile(sessions: Sessions, session: Session, name: string): Promise<void> {
  const isInUse = session.current.state === "ready" && session.current.project.file.name === name;
  if (!isInUse) await session.configuration.update("instructionFile", name, vscode.ConfigurationTarget.WorkspaceFolder);
  await session.refresh({ relocate: true });
  sessions.choose(session);
}

const NEW_FILES: { label: NewFileName; description: string }[] = [
  { label: "CLAUDE.md", description: "for Claude Code" },
  { label: "AGENTS.md", description: "for Codex, Copilot, Claude Code and others" },
  { label: "system.md", description: "for your own application's system prompt" },
];

async function pickNewFile(placeHolder: string): Promise<NewFileName | undefined> {
  return (await vscode.window.showQuickPick(NEW_FILES, { title: "ACE: New Instruction File", placeHolder }))?.label;
}

async function renamePlanned(session: Session, { root }: Project): Promise<void> {
  requireTrust();
  const name = await pickNewFile("Which file should your first acceptance create?");
  if (name) await settlePlanOn(root, plannedFile(root, name));
  await session.refresh({ relocate: true });
}

/** Only for a folder with no instruction file, so a new CLAUDE.md cannot hide an AGENTS.md. */
export async function createFile(session: Session): Promise<void> {
  requireTrust();
  await session.refresh({ relocate: true });
  if (session.current.state !== "no-file") return;
  const name = await pickNewFile(`${session.folder.name} has no instruction file. Create which?`);
  if (!name) return;
  await writeFile(join(session.folder.uri.fsPath, name), `# ${session.folder.name}\n`, { flag: "wx" });
  await session.refresh({ relocate: true });
  await revealLine((await session.requireProject()).file.path);
}
