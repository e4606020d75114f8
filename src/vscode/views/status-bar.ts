import * as vscode from "vscode";
import { playbookTokens } from "../../playbook/measure";
import { grouped, plural } from "../../protocol/format";
import type { Runner } from "../runs/runner";
import { pendingCount } from "../workspace/session";
import type { Sessions } from "../workspace/sessions";

export function registerStatusBar(sessions: Sessions, runner: Runner): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("ace.status", vscode.StatusBarAlignment.Left);
  item.name = "ACE Playbook";
  item.command = "ace.sidebar.focus";

  function update(): void {
    const current = sessions.active?.current;
    if (runner.live) {
      item.text = runner.live.isWaiting
        ? "$(question) ACE waits for you"
        : `$(sync~spin) ACE ${Math.floor(runner.live.done * 100)}%`;
      item.tooltip = runner.live.activity;
    } else if (current?.state === "ready") {
      const { playbook } = current.projectState;
      const pending = pendingCount(current);
      const bullets = plural(playbook.bullets.length, "bullet");
      item.text = `$(book) ${pending > 0 ? plural(pending, "proposal") : bullets}`;
      item.tooltip = `ACE: ${current.project.file.name} has ${bullets} in ${grouped(playbookTokens(playbook))} tokens`;
    } else return item.hide();
    item.show();
  }

  return vscode.Disposable.from(item, sessions.onDidChange(update), runner.onDidChange(update));
}
