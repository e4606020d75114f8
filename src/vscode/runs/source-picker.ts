// What a run should learn from.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { findChatLogs, nameIn, RUN_KINDS, unreadConversations, type Project, type RunRequest } from "../../app";
import { messageOf } from "../../base/errors";
import { logError } from "../workspace/log";
import { plural } from "../../protocol/format";
import { filesOf, fileToScore, findTaskSources, sourceAround, TASK_EXTENSIONS } from "../../tasks/sources";

type Choice = Pick<RunRequest, "kind" | "source">;

export interface SourceItem extends vscode.QuickPickItem {
  /** It has nothing new, or cannot be read. */
  isSpent?: boolean;
  choose(): Choice | Promise<Choice | undefined>;
}

export function sourceLabel({ kind, source }: Choice): string {
  if (filesOf(source).length === 0) return source.log ? basename(source.log) : "your agent conversations";
  return filesOf(RUN_KINDS[kind].onlyScores ? { test: fileToScore(source) } : source)
    .map((path) => basename(path))
    .join(", ");
}

async function browse(root: string, filters: Record<string, string[]>): Promise<string | undefined> {
  return (
    await vscode.window.showOpenDialog({ defaultUri: vscode.Uri.file(root), filters, openLabel: "Use File" })
  )?.[0]?.fsPath;
}

export const whileLooking = <T>(work: () => Promise<T>): Thenable<T> =>
  vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Looking for conversations" }, work);

async function conversationItems(project: Project): Promise<SourceItem[]> {
  const { root } = project;
  async function itemFor(label: string, log?: string): Promise<SourceItem[]> {
    const choose = (): Choice => ({ kind: "study", source: { log } });
    try {
      const unread = await unreadConversations(project, { log });
      if (unread === undefined) return [];
      const description = unread > 0 ? plural(unread, "new conversation") : "nothing new";
      return [{ label, description, isSpent: unread === 0, choose }];
    } catch (error) {
      logError("Reading a source", error);
      return [{ label, description: "cannot be read", detail: messageOf(error), isSpent: true, choose }];
    }
  }
  const items =
    project.isForCodingAgent || project.file.isPlanned
      ? await itemFor("$(comment-discussion) Your agent conversations")
      : [];
  for (const log of await findChatLogs(root)) items.push(...(await itemFor(`$(output) ${basename(log)}`, log)));
  return items;
}

interface Offer {
  /** A workspace that has exactly one source, with something in it, is not asked. */
  takeOnlyOne?: boolean;
  /** Rows that go above the sources. With any, the user is always asked. */
  first?: SourceItem[];
}

export async function pickSource(
  project: Project,
  wanted: RunRequest["kind"],
  { takeOnlyOne, first = [] }: Offer = {},
): Promise<Choice | undefined> {
  const { root } = project;
  const { learns } = RUN_KINDS[wanted];
  const kind = learns ? "evolve" : wanted;
  const taskItems = (await findTaskSources(root)).map((source): SourceItem => ({
    label: `$(checklist) ${sourceLabel({ kind, source })}`,
    description: nameIn(root, dirname(filesOf(source)[0]!)),
    choose: () => ({ kind, source }),
  }));
  const found = [...(learns ? await whileLooking(() => conversationItems(project)) : []), ...taskItems];
  if (takeOnlyOne && first.length === 0 && found.length === 1 && !found[0]!.isSpent) return found[0]!.choose();

  const pickTasks: SourceItem = {
    label: "$(folder-opened) Pick a task file…",
    detail: "JSONL, JSON, CSV or YAML, with a question and a target for each task",
    choose: () =>
      browse(root, { Tasks: TASK_EXTENSIONS }).then(async (path) =>
        path ? { kind, source: await sourceAround(path) } : undefined,
      ),
  };
  const pickLog: SourceItem = {
    label: "$(folder-opened) Pick a chat log…",
    detail: "JSONL of your own product's conversations, with optional feedback",
    choose: () =>
      browse(root, { "Chat logs": ["jsonl"] }).then((log) => (log ? { kind: "study", source: { log } } : undefined)),
  };
  const teach: SourceItem = {
    label: "$(mortar-board) Teach a rule…",
    detail: "Type a note, and get a proposal",
    choose: () => Promise.resolve(void vscode.commands.executeCommand("ace.teach")),
  };
  const mine: SourceItem = {
    label: "$(git-commit) Create tasks from git history…",
    detail: "From commits that changed both source and tests",
    choose: () => Promise.resolve(void vscode.commands.executeCommand("ace.mine")),
  };
  const placeHolder =
    found.length > 0
      ? "What should ACE work from?"
      : `No ${learns ? "agent conversations or " : ""}task files were found for this workspace`;
  return (
    await vscode.window.showQuickPick([...first, ...found, pickTasks, mine, ...(learns ? [pickLog, teach] : [])], {
      title: "ACE: Source",
      placeHolder,
    })
  )?.choose();
}
