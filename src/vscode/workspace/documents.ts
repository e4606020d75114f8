// Changes a file that may be open, so that undo and unsaved text work, and neither the focus nor any tab moves.
import { realpathSync } from "node:fs";
import { lstat, lutimes } from "node:fs/promises";
import * as vscode from "vscode";
import { diskDocuments, type Documents } from "../../app";
import type { TextEdit } from "../../playbook/types";
import { logged } from "./log";

const realPaths = new WeakMap<vscode.TextDocument, string>();

/** A file may be open under the name of a link to it. */
export function realPathOf(document: vscode.TextDocument): string | undefined {
  if (document.uri.scheme !== "file") return undefined;
  try {
    if (!realPaths.has(document)) realPaths.set(document, realpathSync.native(document.uri.fsPath));
    return realPaths.get(document);
  } catch {
    return undefined;
  }
}

const shows = (tab: vscode.Tab | undefined, { uri }: vscode.TextDocument): boolean =>
  tab?.input instanceof vscode.TabInputText && tab.input.uri.toString() === uri.toString();

const tabOf = (document: vscode.TextDocument): vscode.Tab | undefined =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).find((tab) => shows(tab, document));

const isInFront = (document: vscode.TextDocument): boolean =>
  shows(vscode.window.tabGroups.activeTabGroup.activeTab, document);

const documentsAt = (path: string): vscode.TextDocument[] =>
  vscode.workspace.textDocuments.filter((document) => realPathOf(document) === path);

function openDocument(path: string): vscode.TextDocument | undefined {
  const documents = documentsAt(path);
  return documents.find(({ isDirty }) => isDirty) ?? documents.find(isInFront) ?? documents.find(tabOf);
}

/** VS Code reloads a document when its own path changes, which a write to the target of a link does not do. */
async function touchLinksTo(path: string): Promise<void> {
  for (const { uri } of documentsAt(path))
    if ((await lstat(uri.fsPath)).isSymbolicLink()) await lutimes(uri.fsPath, new Date(), new Date());
}

/** VS Code reloads a document that has no unsaved edits, as a step that Undo takes back. */
async function editOnDisk(path: string, base: string, edits: TextEdit[]): Promise<boolean> {
  const isWritten = await diskDocuments.edit(path, base, edits);
  if (isWritten) await logged("Reloading a linked file", touchLinksTo)(path);
  return isWritten;
}

/** `skipped` is the length of a byte order mark that the edits count and the document does not. */
export function toWorkspaceEdit(document: vscode.TextDocument, edits: TextEdit[], skipped = 0): vscode.WorkspaceEdit {
  const change = new vscode.WorkspaceEdit();
  for (const { start, end, text } of edits) {
    change.replace(
      document.uri,
      new vscode.Range(document.positionAt(start - skipped), document.positionAt(end - skipped)),
      text,
    );
  }
  return change;
}

export const editorDocuments: Documents = {
  isTrusted: () => vscode.workspace.isTrusted,

  async read(path) {
    const onDisk = await diskDocuments.read(path);
    const document = openDocument(path);
    return document?.isDirty ? { text: document.getText(), saved: onDisk.saved } : onDisk;
  },

  async edit(path, base, edits) {
    const document = openDocument(path);
    const bom = base.startsWith("\uFEFF") ? 1 : 0;
    // A clean document can lag behind the disk, or have had its mixed line ends evened out.
    if (document?.getText() !== base.slice(bom)) return !document?.isDirty && editOnDisk(path, base, edits);
    const hadUnsavedEdits = document.isDirty;
    // A plain save would run the user's formatters, and the command that skips them saves only the tab in front.
    if (!hadUnsavedEdits && !isInFront(document)) return editOnDisk(path, base, edits);
    if (!(await vscode.workspace.applyEdit(toWorkspaceEdit(document, edits, bom)))) return false;
    if (!hadUnsavedEdits && isInFront(document))
      await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
    return true;
  },
};

export async function revealLine(path: string, line = 0): Promise<void> {
  const document = openDocument(path) ?? (await vscode.workspace.openTextDocument(path));
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(document, {
    selection,
    preserveFocus: true,
    viewColumn: tabOf(document)?.group.viewColumn,
  });
}
