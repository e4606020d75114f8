// Agents delete old transcripts, so the status bar says when some have not been learned from. No model is called.
import * as vscode from "vscode";
import { unreadConversations } from "../../app";
import { plural } from "../../protocol/format";
import type { Runner } from "../runs/runner";
import { logError } from "../workspace/log";
import type { Sessions } from "../workspace/sessions";
import { throttled } from "../workspace/timing";

const RECOUNT_MS = 60_000;

export function registerUnreadCount(sessions: Sessions, runner: Runner): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("ace.unread", vscode.StatusBarAlignment.Left, -1);
  item.name = "ACE Unread Conversations";
  item.command = "ace.evolve";
  let counted = "";

  async function count(): Promise<void> {
    const current = sessions.active?.current;
    // Only a user who has learned from transcripts has asked us to look at them.
    const hasAsked =
      current?.state === "ready" &&
      [...current.projectState.ledger.runs.values()].some(
        ({ started }) => started.kind === "study" && !started.source.log,
      );
    if (!hasAsked || runner.live || !vscode.workspace.isTrusted) return item.hide();
    const conversations = (await unreadConversations(current.project)) ?? 0;
    item.text = `$(comment-discussion) ${conversations} unread`;
    item.tooltip = `ACE has not learned from ${plural(conversations, "conversation")}. Claude Code deletes transcripts after 30 days.`;
    if (conversations > 0) item.show();
    else item.hide();
  }

  const recount = throttled(1000, () =>
    count().catch((error: unknown) => {
      logError("Counting unread conversations", error);
      item.hide();
    }),
  );
  const timer = setInterval(() => vscode.window.state.focused && recount.request(), RECOUNT_MS);
  function onChange(): void {
    const current = sessions.active?.current;
    const state =
      current?.state === "ready"
        ? `${current.project.file.path} ${current.projectState.ledger.episodes.size} ${Boolean(runner.live)}`
        : "";
    if (state !== counted) recount.request();
    counted = state;
  }
  return vscode.Disposable.from(item, recount, sessions.onDidChange(onChange), runner.onDidChange(onChange), {
    dispose: () => clearInterval(timer),
  });
}
