// The guards around everything that the user can start.
import * as vscode from "vscode";
import { NeedsConsent, type Project } from "../../app";
import { KeyRefused, messageOf, UserError } from "../../base/errors";
import { exists } from "../../git/files";
import { revealLine } from "../workspace/documents";
import { withoutLinks } from "../editor/markdown";
import { logError, withoutSecrets } from "../workspace/log";
import type { Session } from "../workspace/session";

/** The user has seen the message in a dialog, and said no. */
class Declined extends UserError {}

/** `isShown` says that the message is on screen already, so only an unexpected error needs a notification. */
export function reportError(doing: string, error: unknown, isShown = false): void {
  if (error instanceof Declined) return;
  logError(doing, error);
  const isExpected = error instanceof UserError;
  if (isExpected && isShown) return;
  const actions = [
    ...(error instanceof KeyRefused ? [{ title: "Set API Key", command: "ace.setApiKey" }] : []),
    ...(isExpected ? [] : [{ title: "Show Log", command: "ace.showLog" }]),
  ];
  void vscode.window
    .showErrorMessage(withoutLinks(isExpected ? error.message : withoutSecrets(messageOf(error))), ...actions)
    .then((action) => action && vscode.commands.executeCommand(action.command));
}

export async function reportErrors(doing: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    reportError(doing, error);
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
    if (!(await vscode.window.showWarningMessage(error.message, { modal: true }, "Accept Anyway")))
      throw new Declined(error.message);
    await write(true);
  }
}
