import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { nameIn } from "../store/instruction-file";
import { filesOf, findTaskSources, sourceAround, TASK_EXTENSIONS, type TaskSource } from "../tasks/sources";

export const sourceLabel = (source: TaskSource): string =>
  filesOf(source)
    .map((path) => basename(path))
    .join(", ");

/** With `takeOnlyOne`, a workspace that has exactly one set of tasks is not asked. */
export async function pickSource(root: string, takeOnlyOne: boolean): Promise<TaskSource | undefined> {
  const found = await findTaskSources(root);
  if (takeOnlyOne && found.length === 1) return found[0];
  const items: (vscode.QuickPickItem & { source?: TaskSource })[] = [
    ...found.map((source) => ({
      label: `$(checklist) ${sourceLabel(source)}`,
      description: nameIn(root, dirname(filesOf(source)[0]!)),
      source,
    })),
    {
      label: "$(folder-opened) Pick a task file…",
      detail: "JSONL, JSON, CSV or YAML, with a question and a target for each task",
    },
  ];
  const placeHolder = found.length > 0 ? "Which tasks?" : "There are no task files in .ace/tasks";
  const picked = await vscode.window.showQuickPick(items, { title: "ACE: Tasks", placeHolder });
  if (!picked || picked.source) return picked?.source;
  const [file] =
    (await vscode.window.showOpenDialog({
      defaultUri: vscode.Uri.file(root),
      filters: { Tasks: TASK_EXTENSIONS },
      openLabel: "Use Tasks",
    })) ?? [];
  return file && sourceAround(file.fsPath);
}
