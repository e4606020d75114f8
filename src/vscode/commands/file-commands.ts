// Choosing and creating the instruction file.
import { realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { listFilesToSwitchTo, type NewFileName } from "../../app";
import { revealLine } from "../workspace/documents";
import { requireTrust } from "./guards";
import type { Session } from "../workspace/session";
import type { Sessions } from "../workspace/sessions";

export async function switchFile(sessions: Sessions): Promise<void> {
  const active = sessions.requireActive();
  const create = { label: "$(new-file) Create a file now…", session: active };
  const found = await Promise.all(
    sessions.all.map(async (session) =>
      (await listFilesToSwitchTo(await realpath(session.folder.uri.fsPath))).map(({ name }) => ({
        label: name,
        description: sessions.all.length > 1 ? session.folder.name : undefined,
        session,
      })),
    ),
  );
  const other = { label: "$(folder-opened) Another file…", session: active };
  const picked = await vscode.window.showQuickPick([...found.flat(), ...(active.hasNoFile ? [create] : []), other], {
    title: "ACE: Instruction File",
    placeHolder: "Which file holds the playbook?",
  });
  if (!picked) return;
  if (picked === create) return createFile(active);
  if (picked !== other) return useFile(sessions, picked.session, picked.label);
  const [uri] =
    (await vscode.window.showOpenDialog({ defaultUri: other.session.folder.uri, openLabel: "Use File" })) ?? [];
  if (!uri) return;
  const owner = sessions.all.find(({ folder }) => folder.index === vscode.workspace.getWorkspaceFolder(uri)?.index);
  return useFile(sessions, owner ?? other.session, vscode.workspace.asRelativePath(uri, false));
}

async function useFile(sessions: Sessions, session: Session, name: string): Promise<void> {
  await session.useFile(name);
  sessions.choose(session);
}

const NEW_FILES: { label: NewFileName; description: string }[] = [
  { label: "CLAUDE.md", description: "for Claude Code" },
  { label: "AGENTS.md", description: "for Codex, Copilot, Claude Code and others" },
  { label: "system.md", description: "for your own application's system prompt" },
];

/** Only for a folder with no instruction file, so a new CLAUDE.md cannot hide an AGENTS.md. */
export async function createFile(session: Session): Promise<void> {
  requireTrust();
  await session.refresh({ relocate: true });
  if (!session.hasNoFile) return;
  const placeHolder = `${session.folder.name} has no instruction file. Create which?`;
  const name = (await vscode.window.showQuickPick(NEW_FILES, { title: "ACE: New Instruction File", placeHolder }))
    ?.label;
  if (!name) return;
  await writeFile(join(session.folder.uri.fsPath, name), `# ${session.folder.name}\n`, { flag: "wx" });
  await session.refresh({ relocate: true });
  await revealLine((await session.requireProject()).file.path);
}
