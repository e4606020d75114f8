// An index of transcripts: whose each is, and the names of what it holds. It keeps no text.
import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { digest } from "../base/digest";
import { messageOf, UserError } from "../base/errors";
import { createPacer, mapPaced, nextTurn } from "../base/pacing";
import { isByPerson, isWork, readFolder, readTranscript, type Conversation } from "./conversation";
import { signatureOf } from "./failures";
import type { Transcript, Whereabouts } from "./steps";

/** A script's prompts open alike, and then name a commit or a file. */
const OPENING_CHARS = 40;

/** Tells this workspace's folders from all others. A checkout is the workspace, or its twin in a worktree or a clone. */
export interface Territory {
  /** `gone` where the folder no longer exists, so that only a transcript's contents can tell. */
  checkoutOf(folder: string): Promise<{ checkout: string } | "elsewhere" | "gone">;
  /** The checkout that a transcript's branches, commits and paths point to. */
  recognise(whereabouts: Whereabouts): Promise<string | undefined>;
}

export interface ConversationEntry {
  id: string;
  startedAt: string;
  endedAt: string;
  /** The ids of the steps that hold people's words. */
  messages: string[];
  /** The id and the signature of each. */
  failures: [string, string][];
  /** Those in which the agent did something. */
  turns: string[];
  /** The last turn, if the agent had not answered when the transcript ended. */
  openTurn?: string;
  machinePrompts: number;
  /** A digest of how the first prompt starts, if no terminal was there to type it into. */
  headlessOpening?: string;
}

export interface Contents {
  records: number;
  skipped: number;
  ownCalls: number;
  isSubagent?: boolean;
  problem?: string;
  branch?: string;
  conversations: ConversationEntry[];
}

export interface IndexEntry {
  /** The file's size and time. */
  stamp: string;
  modifiedAt: string;
  cwd?: string;
  /** Remembered, since a worktree can be removed later. */
  checkout?: string;
  /** Left out for another project's transcript, which is read no further than its folder. */
  contents?: Contents;
}

/** By path. */
export type Index = Map<string, IndexEntry>;

export interface Scan {
  index: Index;
  ours: { transcript: Transcript; entry: IndexEntry; contents: Contents }[];
  elsewhere: number;
  /** Made in a folder that is gone, and with nothing to tie it to this workspace. */
  untraced: number;
  unreadable: string[];
}

function toEntry({ id, steps }: Conversation, isHeadless = false): ConversationEntry {
  const prompts = steps.filter((step) => step.kind === "prompt");
  const last = steps.at(-1)!;
  return {
    id,
    startedAt: (prompts[0] ?? last).at,
    endedAt: last.at,
    messages: steps.filter(isByPerson).map(({ id }) => id),
    failures: steps.flatMap((step) =>
      [signatureOf(step) ?? []].flat().map((name): [string, string] => [step.id, name]),
    ),
    turns: [...new Set(steps.filter(isWork).map(({ turn }) => turn))],
    openTurn: ["agent", "interruption", "feedback", "rating"].includes(last.kind) ? undefined : last.turn,
    machinePrompts: prompts.filter(({ speaker }) => speaker === "machine").length,
    headlessOpening: isHeadless && prompts.length === 1 ? digest(prompts[0]!.text.slice(0, OPENING_CHARS)) : undefined,
  };
}

async function readContents(transcript: Transcript, modifiedAt: string): Promise<[Contents, Whereabouts]> {
  const { reader, conversations, ...counts } = await readTranscript(transcript, modifiedAt);
  const { whereabouts, isSubagent, isHeadless } = reader;
  await nextTurn();
  const entries = await mapPaced(conversations, (conversation) => toEntry(conversation, isHeadless));
  const [branch] = whereabouts.branches;
  return [{ ...counts, isSubagent, branch, conversations: entries }, whereabouts];
}

/** With no territory, as for a chat log, every transcript is ours. */
async function refresh(
  transcript: Transcript,
  file: Stats,
  known: IndexEntry | undefined,
  territory?: Territory,
): Promise<IndexEntry> {
  const [stamp, modifiedAt] = [`${file.size} ${file.mtimeMs}`, file.mtime.toISOString()];
  const current = known?.stamp === stamp ? known : undefined;
  if (!territory) {
    const contents = current?.contents ?? (await readContents(transcript, modifiedAt))[0];
    return current ?? { stamp, modifiedAt, checkout: transcript.path, contents };
  }
  const cwd = current || transcript.folders?.length ? current?.cwd : await readFolder(transcript);
  const places = await Promise.all((cwd ? [cwd] : (transcript.folders ?? [])).map(territory.checkoutOf));
  if (places.length > 0 && places.every((place) => place === "elsewhere"))
    return current && !current.contents ? current : { stamp, modifiedAt, cwd };
  const checkout = places.find((place) => typeof place === "object")?.checkout ?? known?.checkout;
  if (current?.contents) return current.checkout === checkout ? current : { ...current, checkout };
  const [contents, whereabouts] = await readContents(transcript, modifiedAt);
  return { stamp, modifiedAt, cwd, checkout: checkout ?? (await territory.recognise(whereabouts)), contents };
}

/** Reads only the files that differ from `known`. An entry that has not changed is the same object. */
export async function scan(transcripts: Transcript[], known: Index, territory?: Territory): Promise<Scan> {
  const result: Scan = { index: new Map(), ours: [], elsewhere: 0, untraced: 0, unreadable: [] };
  const pace = createPacer();
  const scanned: { transcript: Transcript; entry: IndexEntry; folder: string }[] = [];
  for (const transcript of transcripts) {
    await pace();
    try {
      const file = await stat(transcript.path);
      if (!file.isFile()) continue;
      const entry = await refresh(transcript, file, known.get(transcript.path), territory);
      result.index.set(transcript.path, entry);
      scanned.push({ transcript, entry, folder: entry.cwd ?? dirname(transcript.path) });
    } catch (error) {
      if (!territory) throw error instanceof UserError ? error : new UserError(messageOf(error));
      result.unreadable.push(transcript.path);
    }
  }

  // One transcript that is recognised speaks for the others of its folder.
  const checkouts = new Map(scanned.flatMap(({ folder, entry }) => (entry.checkout ? [[folder, entry.checkout]] : [])));
  for (const { transcript, entry, folder } of scanned) {
    const checkout = entry.checkout ?? checkouts.get(folder);
    if (!entry.contents) result.elsewhere++;
    else if (!checkout) result.untraced++;
    else result.ours.push({ transcript, entry: { ...entry, checkout }, contents: entry.contents });
  }
  return result;
}
