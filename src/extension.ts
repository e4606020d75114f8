import type * as vscode from "vscode";
import { registerCommands } from "./vscode/commands/commands";
import { registerContextKeys } from "./vscode/workspace/context-keys";
import { registerDecorations } from "./vscode/editor/decorations";
import { registerDiagnostics } from "./vscode/editor/diagnostics";
import { registerHarnessView } from "./vscode/views/harness-view";
import { registerHistoryView } from "./vscode/views/history-view";
import { registerHover } from "./vscode/editor/hover";
import { registerInterruptions } from "./vscode/runs/interruptions";
import { Keys } from "./vscode/models/keys";
import { registerOutline } from "./vscode/editor/outline";
import { Questions } from "./vscode/views/questions";
import { registerQuickFixes } from "./vscode/editor/quick-fixes";
import { Runner } from "./vscode/runs/runner";
import { closeLog } from "./vscode/workspace/log";
import { Sessions } from "./vscode/workspace/sessions";
import { Sidebar } from "./vscode/views/sidebar";
import { registerStatusBar } from "./vscode/views/status-bar";
import { registerTextViewer } from "./vscode/editor/text-viewer";
import { registerUnreadCount } from "./vscode/views/unread-count";

export function activate(context: vscode.ExtensionContext): void {
  const sessions = new Sessions(context.workspaceState);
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
    registerInterruptions(sessions),
    registerTextViewer(),
    { dispose: closeLog },
  );
}
