// Which conversations a workspace has, and which of them are new. It makes no model call.
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { UserError } from "../../../base/errors";
import { createPacer } from "../../../base/pacing";
import { isInside } from "../../../base/paths";
import { groupBy } from "../../../base/groups";
import { readIndex, writeIndex } from "../../../store/transcript-index";
import { chatLog } from "../../../transcripts/chat-log";
import { agentTranscripts } from "../../../agents/transcripts";
import { transcriptsIn } from "../../../transcripts/folders";
import { scan, type ConversationEntry, type IndexEntry, type Scan } from "../../../transcripts/scan";
import type { Transcript } from "../../../transcripts/steps";
import { readLeftOut, writeLeftOut, type SourceName } from "./shared-state";
import { territoryOf } from "./territory";

/** People do not open this many conversations with the same words and never reply. */
const RUNS_OF_A_SCRIPT = 3;

/** One transcript's telling of a conversation. A fork has one of its own. */
export interface Copy extends ConversationEntry, SourceName {
  transcript: Transcript;
  modifiedAt: string;
  cwd?: string;
  branch?: string;
}

/** A conversation whose words a run could send, from its transcript or from the quotes that are kept of it. */
export type Holding = Pick<Copy, "id" | "agent" | "folder" | "cwd">;

/** One agent's conversations in one checkout, or one chat log. */
export interface Source extends SourceName {
  conversations: number;
  isLeftOut: boolean;
}

export interface Found {
  isLog: boolean;
  /** By conversation. Those that are left out are not here. */
  conversations: Map<string, [Copy, ...Copy[]]>;
  sources: Source[];
  /** The conversations whose quotes may not be sent: those left out, and those of the other kind of source. */
  withheld: Set<string>;
  /** The number of conversations that a script started. */
  scripted: number;
  scan: Scan;
}

export type Selection = {
  /** A chat log, or a folder of them. Without it, the agents' transcripts are read. */
  log?: string;
  /** Agents and folders to leave out, besides those that are stored. A list, in JSON. */
  leaveOut?: string;
};

export const findChatLogs = async (root: string): Promise<string[]> =>
  (await transcriptsIn(join(root, ".ace", "logs"), chatLog)).map(({ path }) => path);

async function logTranscripts(path: string): Promise<Transcript[]> {
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new UserError(`${path} does not exist.`);
  return found.isDirectory() ? transcriptsIn(path, chatLog) : [{ path, format: chatLog }];
}

async function scanWithIndex(root: string, log?: string): Promise<Scan> {
  const known = await readIndex<IndexEntry>(root, log ?? "");
  const result = await (log === undefined
    ? scan(await agentTranscripts(), known, await territoryOf(root))
    : scan(await logTranscripts(resolve(root, log)), known));
  if ([...result.index].some(([path, entry]) => known.get(path) !== entry))
    await writeIndex(root, log ?? "", result.index);
  return result;
}

/** A name that matches nothing is a slip, and going on would send what the user meant to hold back. */
function namedIn(root: string, copies: Holding[], name: string): Holding[] {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, " ");
  const isAgent = ({ agent }: Holding): boolean => `${plain(agent)} `.startsWith(`${plain(name)} `);
  const isFolder = ({ folder, cwd }: Holding): boolean =>
    [folder, cwd].some((path) => path && isInside(resolve(root, name), path));
  const named = copies.filter((copy) => isAgent(copy) || isFolder(copy));
  if (named.length > 0) return named;
  throw new UserError(`"${name}" is not an agent or a folder that has conversations here, so it cannot be left out.`);
}

const isSameSource = (a: SourceName, b: SourceName): boolean => a.agent === b.agent && a.folder === b.folder;

/** `quoted` are the conversations that stored themes quote. They count among the sources also when their transcripts are gone. */
export async function findConversations(
  root: string,
  { log, leaveOut = "[]" }: Selection = {},
  quoted: Holding[] = [],
): Promise<Found> {
  const result = await scanWithIndex(root, log);
  if (log !== undefined && !result.ours.some(({ contents }) => contents.conversations.length > 0))
    throw new UserError(
      `${log} holds no conversation. ${result.ours.flatMap(({ contents }) => contents.problem ?? [])[0] ?? ""}`.trim(),
    );
  const pace = createPacer();
  const all: Copy[] = [];
  for (const { transcript, entry, contents } of result.ours) {
    const { modifiedAt, cwd } = entry;
    const shared = {
      transcript,
      modifiedAt,
      cwd,
      branch: contents.branch,
      agent: transcript.format.name,
      folder: entry.checkout!,
    };
    for (const conversation of contents.conversations) all.push({ ...conversation, ...shared });
    await pace();
  }
  const scripts = groupBy(
    all.filter(({ headlessOpening }) => headlessOpening),
    ({ headlessOpening }) => headlessOpening!,
  );
  const scripted = new Set([...scripts.values()].filter((runs) => runs.length >= RUNS_OF_A_SCRIPT).flat());
  const copies = all.filter((copy) => !scripted.has(copy));

  const ids = new Set(copies.map(({ id }) => id));
  const isOfThisKind = ({ agent }: Holding): boolean => (agent === chatLog.name) === (log !== undefined);
  const holdings: Holding[] = [...copies, ...quoted.filter((holding) => isOfThisKind(holding) && !ids.has(holding.id))];
  const stored = await readLeftOut(root);
  const leftOut = new Set([
    ...holdings.filter((copy) => stored.some((source) => isSameSource(source, copy))),
    ...(JSON.parse(leaveOut) as string[]).flatMap((name) => namedIn(root, holdings, name)),
  ]);
  const sources = [...groupBy(holdings, (copy) => `${copy.agent} ${copy.folder} ${leftOut.has(copy)}`).values()].map(
    (group) => {
      const [{ agent, folder }] = group;
      return {
        agent,
        folder,
        conversations: new Set(group.map(({ id }) => id)).size,
        isLeftOut: leftOut.has(group[0]),
      };
    },
  );
  return {
    isLog: log !== undefined,
    conversations: groupBy(
      copies.filter((copy) => !leftOut.has(copy)),
      ({ id }) => id,
    ),
    sources: sources.sort((a, b) => b.conversations - a.conversations),
    withheld: new Set([...leftOut, ...quoted.filter((holding) => !isOfThisKind(holding))].map(({ id }) => id)),
    scripted: scripted.size,
    scan: result,
  };
}

/** Stores the user's choice about these sources, and keeps their earlier ones about others. */
export async function leaveOut(root: string, sources: Source[]): Promise<void> {
  const others = (await readLeftOut(root)).filter((stored) => !sources.some((source) => isSameSource(source, stored)));
  await writeLeftOut(root, [...others, ...sources.filter(({ isLeftOut }) => isLeftOut)]);
}

/** The conversations in which somebody has said something that no run has read. */
export const countUnread = ({ conversations }: Found, read: Set<string>): number =>
  [...conversations.values()].filter((copies) => copies.some(({ messages }) => messages.some((id) => !read.has(id))))
    .length;
