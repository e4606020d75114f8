// Import, export, evidence, placement and merging. Loaded on first use.
import * as vscode from "vscode";
import {
  acceptInto,
  convertToBullets,
  evidenceReport,
  exportText,
  findPending,
  importPlaybook,
  installMergeDriver,
  isTrackedByGit,
  mergeConflicted,
  nestedFiles,
  PERSONAL_FILE,
  suggestPlace,
  type Project,
} from "../../app";
import { editsBetween } from "../../playbook/patch";
import { UserError } from "../../base/errors";
import { EXPORT_FORMATS, type ExportFormat } from "../../playbook/export";
import { plural } from "../../protocol/format";
import { toWorkspaceEdit } from "../workspace/documents";
import { confirmPlacement } from "./accepting";
import { change, withConsent } from "./guards";
import { withoutIcons } from "../editor/markdown";
import type { Services } from "./services";
import type { Session } from "../workspace/session";
import { textUri } from "../editor/text-viewer";

const say = (message: string): void => void vscode.window.showInformationMessage(message);

export function importBullets(session: Session): Promise<void> {
  return change(session, async (project) => {
    const [file] = (await vscode.window.showOpenDialog({ defaultUri: session.folder.uri, openLabel: "Import" })) ?? [];
    if (!file) return;
    say((await importPlaybook(project, file.fsPath, session.tokenBudget)).message);
    await vscode.commands.executeCommand("ace.sidebar.focus");
  });
}

export async function exportBullets(session: Session): Promise<void> {
  const labels = { ace: "Official ACE text", json: "JSON", prompt: "Prompt" };
  const items = Object.entries(EXPORT_FORMATS).map(([format, detail]) => ({
    label: labels[format as ExportFormat],
    detail,
    format: format as ExportFormat,
  }));
  const picked = await vscode.window.showQuickPick(items, { title: "ACE: Export Playbook" });
  if (!picked) return;
  const content = await exportText(await session.requireProject(), picked.format);
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ content, language: picked.format === "json" ? "json" : "plaintext" }),
  );
}

export async function copyEvidence(session: Session, key: string): Promise<void> {
  await vscode.env.clipboard.writeText(await evidenceReport(await (await session.requireProject()).readState(), key));
  vscode.window.setStatusBarMessage("$(check) Copied the evidence as Markdown", 3000);
}

export async function showBulletHistory(session: Session, key: string): Promise<void> {
  const markdown = await evidenceReport(await (await session.requireProject()).readState(), key);
  await vscode.commands.executeCommand("markdown.showPreviewToSide", textUri(`${key.split("/")[0]}.md`, markdown));
}

export async function convertSelection({ sessions }: Services): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const session = editor && sessions.ownerOf(editor.document);
  if (!session) throw new UserError("Select lines in the instruction file first.");
  const { start, end } = editor.selection;
  await change(session, (project) =>
    convertToBullets(project, start.line, end.character === 0 ? Math.max(start.line, end.line - 1) : end.line),
  );
}

async function pickPlace(project: Project, key: string): Promise<string | undefined> {
  const suggested = await suggestPlace(project, findPending(await project.readState(), key));
  const nested = (await nestedFiles(project)).sort((a, b) => Number(b === suggested) - Number(a === suggested));
  const items = [
    ...nested.map((file) => ({
      file,
      description: file === suggested ? "its evidence is about this folder" : undefined,
    })),
    {
      file: PERSONAL_FILE,
      description: (await isTrackedByGit(project.root, PERSONAL_FILE))
        ? "git tracks it, so your team gets it too"
        : "only for you, and kept out of git",
    },
  ];
  return (
    await vscode.window.showQuickPick(
      items.map((item) => ({ ...item, label: withoutIcons(item.file) })),
      { title: "ACE: Accept Into" },
    )
  )?.file;
}

export function acceptElsewhere(session: Session, key: string, named?: string): Promise<void> {
  return change(session, async (project) => {
    const file = named ?? (await pickPlace(project, key));
    if (file)
      await withConsent((force) =>
        acceptInto(project, key, file, force).then((placed) => confirmPlacement(session, key, placed)),
      );
  });
}

/** Left unsaved, for the user to look over. */
export function mergeConflict(session: Session): Promise<void> {
  return change(session, async (project) => {
    const document =
      vscode.workspace.textDocuments.find((document) => session.owns(document)) ??
      (await vscode.workspace.openTextDocument(project.file.path));
    const current = document.getText();
    const { text, conflicts } = await mergeConflicted(project, current);
    await vscode.workspace.applyEdit(toWorkspaceEdit(document, editsBetween(current, text)));
    say(
      conflicts > 0
        ? `Merged the playbook. That leaves ${plural(conflicts, "true conflict")} for you.`
        : "Merged the playbook. Save and stage the file.",
    );
  });
}

export function setUpMergeDriver(session: Session, { extensionUri }: Services): Promise<void> {
  return change(session, async (project) => {
    await installMergeDriver(project, vscode.Uri.joinPath(extensionUri, "dist", "cli.js").fsPath);
    say(`In this clone, git now merges ${project.file.name} with ACE.`);
  });
}
