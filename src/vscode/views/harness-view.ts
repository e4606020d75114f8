// The seven components and their files.
import { join } from "node:path";
import * as vscode from "vscode";
import { componentPaths, layoutOf } from "../../app";
import { componentOf, COMPONENTS } from "../../engine/harness/components";
import { plural } from "../../protocol/format";
import type { Sessions } from "../workspace/sessions";
import { registerTreeView } from "./tree-view";

type Node = vscode.TreeItem & { children?: Node[] };

export function registerHarnessView(sessions: Sessions): vscode.Disposable {
  async function components(): Promise<Node[]> {
    const current = sessions.active?.current;
    if (current?.state !== "ready") return [];
    const { project, projectState } = current;
    const paths = await componentPaths(project);
    function fileNode(path: string, line = 0, description?: string): Node {
      const resourceUri = vscode.Uri.file(join(project.root, path));
      const command = {
        title: "Open",
        command: "vscode.open",
        arguments: [resourceUri, { selection: new vscode.Range(line, 0, line, 0) }],
      };
      return { resourceUri, iconPath: vscode.ThemeIcon.File, description: description ?? true, command };
    }
    const { region, bullets } = projectState.playbook;
    return COMPONENTS.map((label): Node => {
      const playbook =
        label === "Long-term memory" && region
          ? [{ ...fileNode(project.file.name, region.line, plural(bullets.length, "bullet")), label: "Playbook" }]
          : [];
      const children = [
        ...playbook,
        ...paths.filter((path) => componentOf(path, layoutOf(project)) === label).map((path) => fileNode(path)),
      ];
      const { Expanded, None } = vscode.TreeItemCollapsibleState;
      return {
        label,
        children,
        description: children.length > 0 ? undefined : "none",
        collapsibleState: children.length > 0 ? Expanded : None,
      };
    });
  }

  return registerTreeView<Node>("ace.harness", sessions, {
    getChildren: (node) => node?.children ?? components(),
    getTreeItem: (node) => node,
  });
}
