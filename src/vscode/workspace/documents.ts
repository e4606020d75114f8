// Changes an open document through the editor, so that undo and unsaved text work.
import { realpathSync } from "node:fs";
import * as vscode from "vscode";
import { diskDocuments, type Documents } from "../../app/project/documents";
import type { TextEdit } from "../../playbook/types";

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

function tabOf({ uri }: vscode.TextDocument): vscode.Tab | undefined {
  const tabs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
  return tabs.find(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}

function openDocument(path: string): vscode.TextDocument | undefined {
  const documents = vscode.workspace.textDocuments.filter((document) => realPathOf(document) === path);
  return documents.find(({ isDirty }) => isDirty) ?? documents.find(tabOf);
}

/** A plain save would run the user's formatters over their own text. The command that skips them needs the tab in front. */
async function saveAsItIs(document: vscode.TextDocument): Promise<void> {
  const tab = tabOf(document);
  for (const preserveFocus of [true, false]) {
    if (tab?.isActive && tab.group.isActive && vscode.window.activeTextEditor?.document === document) break;
    await vscode.window.showTextDocument(document, { viewColumn: tab?.group.viewColumn, preserveFocus });
  }
  await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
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
  async read(path) {
    const onDisk = await diskDocuments.read(path);
    const document = openDocument(path);
    return document?.isDirty ? { text: document.getText(), saved: onDisk.saved } : onDisk;
  },

  async edit(path, base, edits) {
    const document = openDocument(path);
    const bom = base.startsWith("\uFEFF") ? 1 : 0;
    if (!document || document.getText() !== base.slice(bom)) {
      // A clean document can lag behind the disk, or have had its mixed line ends evened out. It reloads afterwards.
      return !document?.isDirty && diskDocuments.edit(path, base, edits);
    }
    const hadUnsavedEdits = document.isDirty;
    if (!(await vscode.workspace.applyEdit(toWorkspaceEdit(document, edits, bom)))) return false;
    if (!hadUnsavedEdits) await saveAsItIs(document);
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
