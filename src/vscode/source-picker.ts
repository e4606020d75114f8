// What a run should learn from.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { findChatLogs, findUnread } from "../app/conversations";
import type { RunRequest } from "../app/plan";
import type { Project } from "../app/project";
import { plural } from "../protocol/format";
import { nameIn } from "../store/instruction-file";
import { filesOf, fileToScore, findTaskSources, sourceAround, TASK_EXTENSIONS } from "../tasks/sources";

type Choice = Pick<RunRequest, "kind" | "source">;

interface Item extends vscode.QuickPickItem {
  choose(): Choice | Promise<Choice | undefined>;
}

export const onlyScores = (kind: RunRequest["kind"]): boolean => kind === "evaluate" || kind === "prove";

export function sourceLabel({ kind, source }: Choice): string {
  if (kind === "study") return source.log ? basename(source.log) : "your agent conversations";
  return filesOf(onlyScores(kind) ? { test: fileToScore(source) } : source)
    .map((path) => basename(path))
    .join(", ");
}

async function browse(root: string, filters: Record<string, string[]>): Promise<string | undefined> {
  return (
    await vscode.window.showOpenDialog({ defaultUri: vscode.Uri.file(root), filters, openLabel: "Use File" })
  )?.[0]?.fsPath;
}

async function conversationItems(project: Project): Promise<Item[]> {
  const logs = (await findChatLogs(project.root)).map((log): Item => ({
    label: `$(output) ${basename(log)}`,
    description: "chat log",
    choose: () => ({ kind: "study", source: { log } }),
  }));
  const options = { location: vscode.ProgressLocation.Window, title: "Looking for conversations" };
  const unread = project.isForCodingAgent
    ? await vscode.window.withProgress(options, () => findUnread(project))
    : undefined;
  if (!unread?.total) return logs;
  const description =
    unread.turns.length > 0
      ? `${plural(unread.turns.length, "new turn")} in ${plural(unread.conversations, "conversation")}`
      : "nothing new";
  return [
    {
      label: "$(comment-discussion) Your agent conversations",
      description,
      choose: () => ({ kind: "study", source: {} }),
    },
    ...logs,
  ];
}

/** With `takeOnlyOne`, a workspace that has exactly one source is not asked. */
export async function pickSource(
  project: Project,
  wanted: RunRequest["kind"],
  takeOnlyOne: boolean,
): Promise<Choice | undefined> {
  const { root } = project;
  const learns = wanted === "evolve" || wanted === "study";
  const kind = learns ? "evolve" : wanted;
  const taskItems = (await findTaskSources(root)).map((source): Item => ({
    label: `$(checklist) ${sourceLabel({ kind, source })}`,
    description: nameIn(root, dirname(filesOf(source)[0]!)),
    choose: () => ({ kind, source }),
  }));
  const found = [...(learns ? await conversationItems(project) : []), ...taskItems];
  if (takeOnlyOne && found.length === 1) return found[0]!.choose();

  const pickTasks: Item = {
    label: "$(folder-opened) Pick a task file…",
    detail: "JSONL, JSON, CSV or YAML, with a question and a target for each task",
    choose: () =>
      browse(root, { Tasks: TASK_EXTENSIONS }).then(async (path) =>
        path ? { kind, source: await sourceAround(path) } : undefined,
      ),
  };
  const pickLog: Item = {
    label: "$(folder-opened) Pick a chat log…",
    detail: "JSONL of your own product's conversations, with optional feedback",
    choose: () =>
      browse(root, { "Chat logs": ["jsonl"] }).then((log) => (log ? { kind: "study", source: { log } } : undefined)),
  };
  const teach: Item = {
    label: "$(mortar-board) Teach a rule…",
    detail: "Type a note, and get a proposal",
    choose: () => Promise.resolve(void vscode.commands.executeCommand("ace.teach")),
  };
  const mine: Item = {
    label: "$(git-commit) Create tasks from git history…",
    detail: "From commits that changed both source and tests",
    choose: () => Promise.resolve(void vscode.commands.executeCommand("ace.mine")),
  };
  const placeHolder =
    found.length > 0
      ? "What should ACE work from?"
      : `No ${learns ? "agent conversations or " : ""}task files were found for this workspace`;
  return (
    await vscode.window.showQuickPick([...found, pickTasks, mine, ...(learns ? [pickLog, teach] : [])], {
      title: "ACE: Source",
      placeHolder,
    })
  )?.choose();
}
