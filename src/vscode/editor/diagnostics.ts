import * as vscode from "vscode";
import { sizeFindings, staleFindings, type Finding } from "../../app";
import { splitLines } from "../../playbook/lines";
import type { Session } from "../workspace/session";
import type { Sessions } from "../workspace/sessions";
import { logged } from "../workspace/log";
import { debounced } from "../workspace/timing";

export const SOURCE = "ACE";
export const GIT_CONFLICT = "git-conflict";

const CONFLICT_MARKER = /^<{7} /m;

export function registerDiagnostics(sessions: Sessions): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("ace");
  // By the text of the line, so that a finding follows its rule until the next search.
  const stale = new WeakMap<Session, Map<string, Finding[]>>();

  function diagnosticsOf(session: Session, document: vscode.TextDocument): vscode.Diagnostic[] {
    const playbook = session.stateOf(document)?.playbook;
    if (!playbook || session.current.state !== "ready") return [];
    const conflict = playbook.region && CONFLICT_MARKER.exec(playbook.text);
    if (conflict)
      return [
        diagnostic(document, {
          kind: GIT_CONFLICT,
          line: document.positionAt(conflict.index).line,
          message: "Git could not merge this playbook.",
        }),
      ];
    const byText = stale.get(session);
    const followed = byText?.size
      ? splitLines(playbook.text).flatMap(({ text }, line) =>
          (byText.get(text) ?? []).map((finding) => ({ ...finding, line })),
        )
      : [];
    return [
      ...playbook.problems,
      ...sizeFindings(session.current.project, playbook, session.tokenBudget),
      ...followed,
    ].map((finding) => diagnostic(document, finding));
  }

  function show(): void {
    const owned = vscode.workspace.textDocuments.flatMap((document) => {
      const session = sessions.ownerOf(document);
      return session ? [[document.uri, diagnosticsOf(session, document)] as [vscode.Uri, vscode.Diagnostic[]]] : [];
    });
    collection.forEach((uri) => owned.some(([other]) => other.toString() === uri.toString()) || collection.delete(uri));
    // Setting the same diagnostics again would cancel a quick fix that the user has just asked for.
    for (const [uri, diagnostics] of owned)
      if (JSON.stringify(diagnostics) !== JSON.stringify(collection.get(uri))) collection.set(uri, diagnostics);
  }

  const searchForStale = debounced(1000, async () => {
    for (const session of vscode.workspace.isTrusted ? sessions.all : []) {
      const { current } = session;
      if (current.state !== "ready" || !vscode.workspace.textDocuments.some((document) => session.owns(document)))
        continue;
      const { playbook } = current.projectState;
      const findings = (await logged("Looking for stale rules", staleFindings)(current.project, playbook)) ?? [];
      const lines = findings.length > 0 ? splitLines(playbook.text) : [];
      stale.set(
        session,
        new Map(findings.map(({ line }) => [lines[line]!.text, findings.filter((finding) => finding.line === line)])),
      );
    }
    show();
  });
  function update(): void {
    show();
    searchForStale.request();
  }

  return vscode.Disposable.from(
    collection,
    searchForStale,
    sessions.onDidChange(update),
    vscode.workspace.onDidOpenTextDocument((document) => sessions.ownerOf(document) && update()),
    // Files may have gone while the user was elsewhere.
    vscode.window.onDidChangeActiveTextEditor(
      (editor) => editor && sessions.ownerOf(editor.document) && searchForStale.request(),
    ),
  );
}

function diagnostic(
  document: vscode.TextDocument,
  { kind, line, message, name }: Omit<Finding, "kind"> & { kind: string },
): vscode.Diagnostic {
  const { range, text } = document.lineAt(line);
  const column = name ? text.indexOf(name) : -1;
  const where = column === -1 ? range : new vscode.Range(line, column, line, column + name!.length);
  const severity =
    kind === "broken-marker" || kind === GIT_CONFLICT
      ? vscode.DiagnosticSeverity.Error
      : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(where, message, severity), { source: SOURCE, code: kind });
}
