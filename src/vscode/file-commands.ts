// Choosing and creating the instruction file.
import { realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { listInstructionFiles } from "../store/instruction-file";
import { revealLine } from "./documents";
import { requireTrust } from "./guards";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

export async function switchFile(sessions: Sessions): Promise<void> {
  const found = await Promise.all(
    sessions.all.map(async (session) =>
      (await listInstructionFiles(await realpath(session.folder.uri.fsPath))).map(({ name }) => ({
        label: name,
        description: sessions.all.length > 1 ? session.folder.name : undefined,
        session,
      })),
    ),
  );
  const other = { label: "$(folder-opened) Another file…", session: sessions.requireActive() };
  const picked = await vscode.window.showQuickPick([...found.flat(), other], {
    title: "ACE: Instruction File",
    placeHolder: "Which file holds the playbook?",
  });
  if (!picked) return;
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

/** Only for a folder with no instruction file, so a new CLAUDE.md cannot hide an AGENTS.md. */
export async function createFile(session: Session): Promise<boolean> {
  requireTrust();
  await session.refresh({ relocate: true });
  if (session.current.state !== "no-file") return true;
  const { agentsUsedIn } = await import("../app/conversations");
  const agents = await agentsUsedIn(await realpath(session.folder.uri.fsPath));
  const fitting =
    agents.length === 0 ? undefined : agents.every((agent) => agent === "Claude Code") ? "CLAUDE.md" : "AGENTS.md";
  const files = [
    { label: "CLAUDE.md", description: "for Claude Code" },
    { label: "AGENTS.md", description: "for Codex, Copilot, Claude Code and others" },
    { label: "system.md", description: "for your own application's system prompt" },
  ].map((file) => ({
    ...file,
    detail: file.label === fitting ? `You have used ${agents.join(" and ")} here` : undefined,
  }));
  const picked = await vscode.window.showQuickPick(
    files.sort((a, b) => Number(b.label === fitting) - Number(a.label === fitting)),
    {
      title: "ACE: Create Instruction File",
      placeHolder: `${session.folder.name} has no instruction file. Create which?`,
    },
  );
  if (!picked) return false;
  await writeFile(join(session.folder.uri.fsPath, picked.label), `# ${session.folder.name}\n`, { flag: "wx" });
  await session.refresh({ relocate: true });
  await revealLine((await session.requireProject()).file.path);
  return true;
}
