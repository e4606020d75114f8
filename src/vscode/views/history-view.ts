import { basename } from "node:path";
import * as vscode from "vscode";
import { fileAtVersion, history, restoreVersion, undo, type HistoryEntry } from "../../app";
import { describeOutcome, describeUsage, percent, scoreRows } from "../../protocol/run-wording";
import { revealLine } from "../workspace/documents";
import { change, withConsent } from "../commands/guards";
import type { Session } from "../workspace/session";
import type { Sessions } from "../workspace/sessions";
import { textUri } from "../editor/text-viewer";
import { registerTreeView } from "./tree-view";

function localTime(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

function toItem(entry: HistoryEntry): vscode.TreeItem {
  const time = Number.isNaN(Date.parse(entry.at)) ? "" : localTime(entry.at);
  const isUndone = "undone" in entry && entry.undone;
  if (entry.type === "harness" || entry.type === "placement")
    return {
      label: entry.summary,
      description: isUndone ? `undone · ${time}` : time,
      iconPath: new vscode.ThemeIcon(isUndone ? "discard" : entry.type === "harness" ? "tools" : "file-symlink-file"),
      contextValue: isUndone ? undefined : "acceptance",
    };
  if (entry.type === "change") {
    return {
      label: entry.summary,
      description: isUndone ? `undone · ${time}` : time,
      iconPath: new vscode.ThemeIcon(isUndone ? "discard" : "git-commit"),
      contextValue: entry.key ? "version acceptance" : "version",
      command: { title: "Compare with Today", command: "ace.compareVersion", arguments: [entry] },
    };
  }
  const score = scoreRows(entry.scores).at(-1);
  return {
    label: describeOutcome(entry),
    description: score ? `${score.before ? `${percent(score.before)} → ` : ""}${percent(score.after)} · ${time}` : time,
    // Screen readers take the tooltip for the label.
    tooltip: `${describeOutcome(entry)}: ${describeUsage(entry.usage)}`,
    iconPath: new vscode.ThemeIcon(entry.outcome === "completed" ? "graph-line" : "debug-pause"),
    contextValue: entry.resumable ? "resumable" : undefined,
    command: { title: "Show Report", command: "ace.showReport", arguments: [entry] },
  };
}

export function registerHistoryView(sessions: Sessions): vscode.Disposable {
  function getChildren(): HistoryEntry[] {
    const current = sessions.active?.current;
    return current?.state === "ready" ? history(current.projectState) : [];
  }
  return registerTreeView("ace.history", sessions, { getChildren, getTreeItem: toItem });
}

export async function compareVersion(
  session: Session,
  { version, summary }: { version: string; summary: string },
): Promise<void> {
  const project = await session.requireProject();
  const { text } = await fileAtVersion(project.root, version, (await project.readState()).playbook);
  const name = basename(project.file.path);
  await vscode.commands.executeCommand(
    "vscode.diff",
    textUri(name, text.replace(/^\uFEFF/, "")),
    vscode.Uri.file(project.file.path),
    `${name} (${summary} ↔ today)`,
  );
}

export async function restoreFromHistory(session: Session, entry: { version: string; summary: string }): Promise<void> {
  await compareVersion(session, entry);
  const detail =
    "Bullets that it lacks are retired. Those that stay keep today's counts, and your own text does not change.";
  if (
    !(await vscode.window.showWarningMessage(
      "Restore this version of the playbook?",
      { modal: true, detail },
      "Restore",
    ))
  )
    return;
  await change(session, async (project) => {
    await revealLine(project.file.path);
    await withConsent((force) => restoreVersion(project, entry.version, force));
  });
}

export async function undoFromHistory(session: Session, { key }: { key: string }): Promise<void> {
  await change(session, (project) => withConsent((force) => undo(project, key, force)));
}
