import * as vscode from "vscode";
import { logged } from "../workspace/log";
import type { Sessions } from "../workspace/sessions";

/** A view whose rows are asked for again whenever a session changes. */
export function registerTreeView<Row>(
  id: string,
  sessions: Sessions,
  { getChildren, getTreeItem }: Pick<vscode.TreeDataProvider<Row>, "getChildren" | "getTreeItem">,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const view: vscode.TreeView<Row> = vscode.window.createTreeView(id, {
    treeDataProvider: {
      getChildren(parent) {
        // This makes VS Code lay the view out. On its first opening it would otherwise stay blank for two seconds.
        if (!parent) view.message = undefined;
        return logged(`Listing ${id}`, getChildren)(parent);
      },
      getTreeItem,
      onDidChangeTreeData: changed.event,
    },
  });
  return vscode.Disposable.from(
    view,
    changed,
    sessions.onDidChange(() => changed.fire()),
  );
}
