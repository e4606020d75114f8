// Read-only documents for text that has no file of its own.
import * as vscode from "vscode";
import { digest } from "../../base/digest";

const SCHEME = "ace-text";
const texts = new Map<string, string>();

export function registerTextViewer(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => texts.get(query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.query)),
  );
}

export function textUri(name: string, text: string): vscode.Uri {
  const query = digest(name, text);
  texts.set(query, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
}

async function openText(name: string, text: string): Promise<vscode.TextDocument> {
  const opened = await vscode.workspace.openTextDocument(textUri(name, text));
  return vscode.languages.setTextDocumentLanguage(opened, "ace-text");
}

/** For text that arrives unasked, and so must not cover the editor that the user is in. */
export async function showTextBeside(name: string, text: string, preserveFocus: boolean): Promise<void> {
  const document = await openText(name, text);
  const shown = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  await vscode.window.showTextDocument(document, shown?.viewColumn ?? vscode.ViewColumn.Beside, preserveFocus);
}

/** With `highlight` selected, where the text holds it. */
export async function showText(name: string, text: string, highlight?: string): Promise<void> {
  const document = await openText(name, text);
  const start = highlight ? document.getText().indexOf(highlight) : -1;
  const selection =
    start === -1
      ? undefined
      : new vscode.Range(document.positionAt(start), document.positionAt(start + highlight!.length));
  await vscode.window.showTextDocument(document, { selection });
}
