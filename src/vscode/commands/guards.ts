// The guards around everything that the user can start.
import * as vscode from "vscode";
import type { Project } from "../../app/project/project";
import { NeedsConsent } from "../../app/project/write";
import { KeyRefused, messageOf, UserError } from "../../base/errors";
import { exists } from "../../git/files";
import { revealLine } from "../workspace/documents";
import { withoutLinks } from "../editor/markdown";
import type { Session } from "../workspace/session";

export async function reportErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    const actions = error instanceof KeyRefused ? ["Set API Key"] : [];
    void vscode.window
      .showErrorMessage(withoutLinks(messageOf(error)), ...actions)
      .then((action) => action && vscode.commands.executeCommand("ace.setApiKey"));
  }
}

export function requireTrust(): void {
  if (!vscode.workspace.isTrusted)
    throw new UserError("Trust this workspace first. Until then, ACE only shows the playbook.");
}

/** Changes the file or its state, and shows the result at once. */
export async function change(session: Session, work: (project: Project) => Promise<unknown>): Promise<void> {
  requireTrust();
  try {
    const project = await session.requireProject();
    await work(project);
    if (project.file.isPlanned && (await exists(project.file.path))) await revealLine(project.file.path);
  } finally {
    await session.refresh();
  }
}

export async function withConsent(write: (force: boolean) => Promise<unknown>): Promise<void> {
  try {
    await write(false);
  } catch (error) {
    if (!(error instanceof NeedsConsent)) throw error;
    if (await vscode.window.showWarningMessage(error.message, { modal: true }, "Accept Anyway")) await write(true);
  }
}
