// Which of a workspace's conversations have not been learned from.
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { digest } from "../engine/digest";
import { UserError } from "../engine/errors";
import { readJsonLines } from "../store/json-lines";
import { Ledger } from "../store/ledger";
import { cachePath, writeStateFile } from "../store/state-folder";
import { chatLog } from "../transcripts/chat-log";
import { agentTranscripts, transcriptsIn } from "../transcripts/locate";
import { survey, type FileSummary, type Survey } from "../transcripts/survey";
import type { Transcript } from "../transcripts/turns";
import { workspaceRoots } from "../repo/worktrees";
import type { Project } from "./project";

/** Raise it when a reader changes what it finds. */
const INDEX_VERSION = 2;

export interface Unread extends Omit<Survey, "files"> {
  /** Episodes, read or not. */
  total: number;
  conversations: number;
}

export const findChatLogs = async (root: string): Promise<string[]> =>
  (await transcriptsIn(join(root, ".ace", "logs"), chatLog)).map(({ path }) => path);

async function logTranscripts(path: string): Promise<Transcript[]> {
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new UserError(`${path} does not exist.`);
  return found.isDirectory() ? transcriptsIn(path, chatLog) : [{ path, format: chatLog }];
}

/** One line for each transcript, so that a large index is read and written a little at a time. */
async function readIndex(path: string): Promise<Survey["files"]> {
  const files: Survey["files"] = new Map();
  for await (const entry of readJsonLines(path)) {
    if (Array.isArray(entry)) files.set(entry[0] as string, entry[1] as FileSummary);
  }
  return files;
}

function* indexLines(files: Survey["files"]): Generator<string> {
  for (const entry of files) yield `${JSON.stringify(entry)}\n`;
}

/** Of the agents' transcripts, or of the chat log at `log`. It makes no model call. */
export async function findUnread(project: Project, log?: string): Promise<Unread> {
  const roots = await workspaceRoots(project.root);
  const transcripts = await (log === undefined ? agentTranscripts(roots) : logTranscripts(resolve(project.root, log)));
  const indexPath = cachePath(project.root, `transcripts-${INDEX_VERSION}-${digest(log ?? "")}.jsonl`);
  const known = await readIndex(indexPath);
  const { files, turns, ...counts } = await survey(transcripts, roots, known);
  if ([...files].some(([path, summary]) => known.get(path) !== summary))
    await writeStateFile(project.root, indexPath, indexLines(files));

  const ledgers = [project.ledger, ...roots.slice(1).map((root) => new Ledger(root, project.file.name))];
  const states = await Promise.all(ledgers.map((ledger) => ledger.read()));
  const unread = turns.filter(({ id }) => !states.some(({ episodes }) => episodes.has(id)));
  return {
    ...counts,
    total: turns.length,
    turns: unread,
    conversations: new Set(unread.map(({ conversation }) => conversation)).size,
  };
}

export async function agentsUsedIn(root: string): Promise<string[]> {
  const roots = await workspaceRoots(root);
  const { turns } = await survey(await agentTranscripts(roots), roots, new Map());
  return [...new Set(turns.map(({ transcript }) => transcript.format.name))].sort();
}
