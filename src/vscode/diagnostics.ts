import * as vscode from "vscode";
import type { Sessions } from "./sessions";

const SOURCE = "ACE";

export function registerDiagnostics(sessions: Sessions): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("ace");

  function update(): void {
    collection.clear();
    for (const document of vscode.workspace.textDocuments) {
      const problems = sessions.reviewOf(document)?.playbook.problems;
      if (!problems) continue;
      const diagnostics = problems.map(({ kind, line, message }) => {
        const severity = kind === "broken-marker" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
        return Object.assign(new vscode.Diagnostic(document.lineAt(line).range, message, severity), {
          source: SOURCE,
          code: kind,
        });
      });
      collection.set(document.uri, diagnostics);
    }
  }

  function provideCodeActions(_: unknown, __: unknown, context: vscode.CodeActionContext): vscode.CodeAction[] {
    const diagnostics = context.diagnostics.filter(({ source, code }) => source === SOURCE && code === "duplicate-id");
    if (diagnostics.length === 0) return [];
    const title = "Give the duplicates new ids";
    return [
      {
        title,
        kind: vscode.CodeActionKind.QuickFix,
        isPreferred: true,
        diagnostics,
        command: { title, command: "ace.fixDuplicateIds" },
      },
    ];
  }

  return vscode.Disposable.from(
    collection,
    sessions.onDidChange(update),
    vscode.workspace.onDidOpenTextDocument((document) => sessions.ownerOf(document) && update()),
    vscode.languages.registerCodeActionsProvider(
      { scheme: "file" },
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}
