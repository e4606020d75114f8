import type * as vscode from "vscode";
import { registerCommands } from "./vscode/commands";
import { registerContextKeys } from "./vscode/context-keys";
import { registerDecorations } from "./vscode/decorations";
import { registerDiagnostics } from "./vscode/diagnostics";
import { registerHarnessView } from "./vscode/harness-view";
import { registerHistoryView } from "./vscode/history-view";
import { registerHover } from "./vscode/hover";
import { Keys } from "./vscode/keys";
import { registerOutline } from "./vscode/outline";
import { Questions } from "./vscode/questions";
import { registerQuickFixes } from "./vscode/quick-fixes";
import { Runner } from "./vscode/runner";
import { Sessions } from "./vscode/sessions";
import { Sidebar } from "./vscode/sidebar";
import { registerStatusBar } from "./vscode/status-bar";
import { registerTextViewer } from "./vscode/text-viewer";
import { registerUnreadCount } from "./vscode/unread-count";

export function activate(context: vscode.ExtensionContext): void {
  const sessions = new Sessions();
  const runner = new Runner();
  const questions = new Questions();
  context.subscriptions.push(
    sessions,
    runner,
    questions,
    new Sidebar(context.extensionUri, sessions, runner, questions),
    registerCommands({
      sessions,
      runner,
      questions,
      keys: new Keys(context.secrets),
      memory: context.workspaceState,
      extensionUri: context.extensionUri,
    }),
    registerContextKeys(sessions),
    registerDecorations(sessions),
    registerHover(sessions),
    registerDiagnostics(sessions),
    registerQuickFixes(sessions),
    registerOutline(sessions),
    registerHistoryView(sessions),
    registerHarnessView(sessions),
    registerStatusBar(sessions, runner),
    registerUnreadCount(sessions, runner),
    registerTextViewer(),
  );
}
