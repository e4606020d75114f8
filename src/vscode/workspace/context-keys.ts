// What the palette, the menus and the walkthrough ask about, so that they offer only what can be done now.
import * as vscode from "vscode";
import { unfinishedRuns } from "../../app";
import { pendingCount } from "./session";
import type { Sessions } from "./sessions";

export function registerContextKeys(sessions: Sessions): vscode.Disposable {
  const sent = new Map<string, boolean>();

  function update(): void {
    const current = sessions.active?.current;
    const projectState = current?.state === "ready" ? current.projectState : undefined;
    const editor = vscode.window.activeTextEditor;
    const keys = {
      hasBullets: projectState?.playbook.bullets.length,
      hasProposals: pendingCount(current),
      hasVotes: projectState?.unsaved.size,
      hasRuns: projectState?.ledger.runs.size,
      canResume: projectState && unfinishedRuns(projectState).length,
      inInstructionFile: editor && sessions.ownerOf(editor.document),
    };
    for (const [key, value] of Object.entries(keys)) {
      if (sent.get(key) !== Boolean(value))
        void vscode.commands.executeCommand("setContext", `ace.${key}`, Boolean(value));
      sent.set(key, Boolean(value));
    }
  }

  return vscode.Disposable.from(sessions.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
