// The overview of a set of transcripts, and the reports on the episodes chosen from it.
import { stat } from "node:fs/promises";
import type { Episode } from "../engine/episode";
import { createPacer } from "../engine/pacing";
import { toEpisode } from "./distil";
import { isWithin } from "./locate";
import { readTurns, type ReadResult, type Signal, type Transcript } from "./turns";

/** A turn that has been quiet for this long was abandoned, and is not still running. */
const ABANDONED_AFTER_MS = 10 * 60_000;

/** What is remembered of a turn between scans. It holds no text. */
export interface TurnSummary {
  id: string;
  conversation: string;
  /** The turns that its report needs. */
  starts: string[];
  at: string;
  signals: Signal[];
  isOpen: boolean;
}

export interface FileSummary extends ReadResult {
  /** The file's size and time, and the workspace that it was read for. */
  stamp: string;
  turns: TurnSummary[];
}

export interface Survey {
  files: Map<string, FileSummary>;
  transcripts: number;
  records: number;
  skipped: number;
  /** Each once, those most likely to hold a lesson first, and then the newest. */
  turns: (TurnSummary & { transcript: Transcript })[];
}

const rankOf = ({ signals }: TurnSummary): number => (signals.includes("feedback") ? 0 : signals.length > 0 ? 1 : 2);

/** Reads only the files that differ from `known`. */
export async function survey(transcripts: Transcript[], roots: string[], known: Survey["files"]): Promise<Survey> {
  const isOurs = (cwd: string): boolean => isWithin(roots, cwd);
  const result: Survey = { files: new Map(), transcripts: 0, records: 0, skipped: 0, turns: [] };
  const turns = new Map<string, Survey["turns"][number]>();
  const pace = createPacer();
  const stats = await Promise.all(transcripts.map(({ path }) => stat(path).catch(() => undefined)));

  for (const [index, transcript] of transcripts.entries()) {
    await pace();
    const file = stats[index];
    if (!file?.isFile()) continue;
    const stampFor = ({ cwd }: Partial<ReadResult>): string =>
      `${file.size} ${file.mtimeMs} ${cwd === undefined || isOurs(cwd)}`;
    let summary = known.get(transcript.path);
    if (!summary || summary.stamp !== stampFor(summary)) {
      const found: TurnSummary[] = [];
      const read = await readTurns(transcript, {
        isOurs,
        onTurn({ id, conversation, start, previous, at = file.mtime.toISOString(), signals, isOpen }) {
          found.push({
            id,
            conversation,
            starts: previous ? [previous.start, start] : [start],
            at,
            signals: [...signals],
            isOpen,
          });
        },
      }).catch(() => undefined);
      if (!read) continue;
      summary = { ...read, stamp: stampFor(read), turns: found };
    }
    result.files.set(transcript.path, summary);
    if (summary.cwd !== undefined && !isOurs(summary.cwd)) continue;
    result.transcripts++;
    result.records += summary.records;
    result.skipped += summary.skipped;
    for (const turn of summary.turns) {
      const isRunning = turn.isOpen && Date.now() - Date.parse(turn.at) < ABANDONED_AFTER_MS;
      if (!isRunning && !turns.has(turn.id)) turns.set(turn.id, { ...turn, transcript });
    }
  }
  const ranks: Survey["turns"][] = [[], [], []];
  for (const turn of turns.values()) ranks[rankOf(turn)]!.push(turn);
  for (const rank of ranks) {
    await pace();
    result.turns = result.turns.concat(rank.reverse().sort((a, b) => (a.at < b.at ? 1 : a.at > b.at ? -1 : 0)));
  }
  return result;
}

export async function episodesOf(chosen: Survey["turns"]): Promise<Episode[]> {
  const episodes = new Map<string, Episode>();
  for (const transcript of new Set(chosen.map(({ transcript }) => transcript))) {
    const wanted = new Map(chosen.filter((turn) => turn.transcript === transcript).map((turn) => [turn.id, turn]));
    const starts = new Set([...wanted.values()].flatMap(({ starts }) => starts));
    await readTurns(transcript, {
      isOurs: () => true,
      keepsSteps: (start) => starts.has(start),
      onTurn(turn) {
        if (wanted.has(turn.id)) episodes.set(turn.id, toEpisode(turn, wanted.get(turn.id)!.at, transcript));
      },
    });
  }
  return chosen.flatMap(({ id }) => episodes.get(id) ?? []);
}
