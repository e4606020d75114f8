import * as vscode from "vscode";
import { nextNumber, type ProjectState } from "../../app";
import { bulletKey } from "../../playbook/keys";
import { ownRules } from "../../playbook/own-rules";
import { KEEP_COMMENT } from "../../playbook/syntax";
import { repairOf } from "../../playbook/repairs";
import type { TextEdit } from "../../playbook/types";
import { GIT_CONFLICT, SOURCE } from "./diagnostics";
import { toWorkspaceEdit } from "../workspace/documents";
import { bulletOn } from "./hover";
import { logged } from "../workspace/log";
import type { Sessions } from "../workspace/sessions";

type Fix = { title: string; edits: TextEdit[] } | { title: string; command: string; argument?: object };

function fixesFor(
  { code, range, message }: vscode.Diagnostic,
  projectState: ProjectState,
  document: vscode.TextDocument,
): Fix[] {
  const { playbook } = projectState;
  const { line } = range.start;
  if (code === "duplicate-id") return [{ title: "Give the duplicates new ids", command: "ace.fixDuplicateIds" }];
  if (code === "over-budget" || code === "too-large") return [{ title: "Tidy the playbook", command: "ace.tidy" }];
  if (code === GIT_CONFLICT) {
    return [
      { title: "Merge both sides' bullets and votes", command: "ace.mergeConflict" },
      { title: "Let git use ACE for future merges", command: "ace.installMergeDriver" },
    ];
  }
  if (code === "stale") {
    const bullet = bulletOn(projectState, line);
    const end =
      bullet?.end ??
      document.offsetAt(
        document.lineAt(ownRules(playbook).find((rule) => rule.line === line)?.lastLine ?? line).range.end,
      );
    const keep = { title: "Keep this rule as it is", edits: [{ start: end, end, text: ` ${KEEP_COMMENT}` }] };
    return bullet
      ? [
          {
            title: `Retire ${bullet.id}`,
            command: "ace.retire",
            argument: { key: bulletKey(bullet), reason: message },
          },
          keep,
        ]
      : [keep];
  }
  const problem = playbook.problems.find((problem) => problem.kind === code && problem.line === line);
  return [problem && repairOf(playbook, problem, nextNumber(projectState))].filter((fix) => fix !== undefined);
}

export function registerQuickFixes(sessions: Sessions): vscode.Disposable {
  function provideCodeActions(
    document: vscode.TextDocument,
    _: unknown,
    context: vscode.CodeActionContext,
  ): vscode.CodeAction[] {
    const ours = context.diagnostics.filter(({ source }) => source === SOURCE);
    const projectState = ours.length > 0 && sessions.stateOf(document);
    if (!projectState) return [];
    const folder = sessions.ownerOf(document)!.folder.uri.toString();
    const actions = ours.flatMap((diagnostic) =>
      fixesFor(diagnostic, projectState, document).map((fix): vscode.CodeAction => ({
        title: fix.title,
        kind: vscode.CodeActionKind.QuickFix,
        diagnostics: [diagnostic],
        ...("edits" in fix
          ? { edit: toWorkspaceEdit(document, fix.edits) }
          : { command: { title: fix.title, command: fix.command, arguments: [{ folder, ...fix.argument }] } }),
      })),
    );
    return [...new Map(actions.map((action) => [action.title, action])).values()];
  }
  return vscode.languages.registerCodeActionsProvider(
    { scheme: "file" },
    { provideCodeActions: logged("Finding quick fixes", provideCodeActions) },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}
