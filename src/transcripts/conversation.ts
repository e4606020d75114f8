// Reads one transcript into conversations whose steps have lasting names.
import { isUtf8 } from "node:buffer";
import { digest } from "../base/digest";
import { UserError } from "../base/errors";
import { parseJson } from "../base/json";
import { mapPaced, nextTurn } from "../base/pacing";
import { memoised } from "../base/recent";
import { forEachLine } from "./lines";
import { fields, type Reader, type TranscriptStep, type Transcript } from "./steps";

const HEAD_BYTES = 300;
/** How many messages later a queued one can still be delivered. */
const DELIVERY_WINDOW = 6;
const LOG_SHAPE = `Each line must be one JSON object, with "messages", or a "role" and a "content". \`jq -c '.[]'\` turns a JSON array into that.`;
const OUR_OWN_REPLY =
  /^\s*(?:```\w*\s*)?\{(?=\s*"(?:themes|groups|decisions|votes)"\s*:\s*\[|[\s\S]*"(?:bullet_ids|bullet_tags|key_insight)"\s*:|[\s\S]*"reasoning"\s*:[\s\S]*"(?:operations|score)"\s*:)/;

/** `id` is the same in every copy of the conversation, and stays when more is added. `turn` is its prompt's id. */
export type NamedStep = TranscriptStep & { id: string; turn: string; at: string; line: number };

export interface Conversation {
  /** Shared by a conversation and its forks. */
  id: string;
  transcript: Transcript;
  cwd?: string;
  steps: NamedStep[];
}

export interface TranscriptReading {
  reader: Reader;
  records: number;
  skipped: number;
  /** Conversations that were this product's own model calls. */
  ownCalls: number;
  /** What the user could put right. */
  problem?: string;
}

const BY_PEOPLE = new Set<TranscriptStep["kind"]>(["prompt", "aside", "refusal", "answer", "feedback", "rating"]);

export const isByPerson = (step: TranscriptStep): boolean =>
  BY_PEOPLE.has(step.kind) && Boolean(step.text?.trim()) && !(step.kind === "prompt" && step.speaker === "machine");

export const isWork = ({ kind }: TranscriptStep): boolean => kind === "agent" || kind === "action";

/** Gives each result its call as `about`. One that names no call could be of any that are unanswered. */
export function matchResults(steps: TranscriptStep[]): void {
  const calls = new Map<string, string>();
  let unnamed: string[] = [];
  let hasResults = false;
  for (const step of steps) {
    if (step.kind === "action") {
      if (hasResults) [unnamed, hasResults] = [[], false];
      unnamed.push(step.text);
      if (step.call) calls.set(step.call, step.text);
    } else if (step.kind === "error" || step.kind === "refusal" || step.kind === "success") {
      step.about = calls.get(step.call ?? "") ?? unnamed.join("; ");
      hasResults = true;
    }
  }
}

/** A message that was typed in mid-turn is kept where the agent got it, if the transcript has it there too. */
function withoutDelivered(steps: NamedStep[]): NamedStep[] {
  const said = steps.filter((step) => step.kind === "prompt" || isByPerson(step));
  const delivered = said.filter(
    (step, index) =>
      step.kind === "aside" &&
      step.isQueued &&
      said.slice(index + 1, index + 1 + DELIVERY_WINDOW).some(({ text }) => `\n${text}\n`.includes(`\n${step.text}\n`)),
  );
  const gone = new Set(delivered);
  return steps.filter((step) => !gone.has(step));
}

interface Draft {
  steps: NamedStep[];
  turn: string;
  stepsInTurn: number;
}

function append(draft: Draft, step: TranscriptStep, line: number, fallbackTime: string): void {
  if (step.kind === "prompt") [draft.turn, draft.stepsInTurn] = [digest(step.key), 0];
  const { turn } = draft;
  // Words can be added to an old turn, as feedback is, so they are not named by their place.
  const name = step.kind === "prompt" ? "" : isByPerson(step) ? `-${digest(step.text!)}` : `-${++draft.stepsInTurn}`;
  const at = step.at ?? draft.steps.at(-1)?.at ?? fallbackTime;
  draft.steps.push(Object.assign(step, { id: turn + name, turn, at, line }));
}

function recordOn(bytes: Buffer | undefined, reader: Reader): unknown {
  if (!bytes || reader.skips?.(bytes.toString("latin1", 0, HEAD_BYTES))) return undefined;
  return parseJson(bytes.toString().trim());
}

/** The folder that a transcript was made in, read from its first records alone. */
export async function readFolder({ path, format }: Transcript): Promise<string | undefined> {
  const reader = format.createReader();
  await forEachLine(path, (bytes) => {
    reader.read(fields(recordOn(bytes, reader)));
    return reader.whereabouts.cwd === undefined;
  });
  return reader.whereabouts.cwd;
}

/** A step that has no time of its own, and none before it, gets `fallbackTime`. */
export async function readTranscript(
  transcript: Transcript,
  fallbackTime: string,
): Promise<TranscriptReading & { conversations: Conversation[] }> {
  const { path, format } = transcript;
  const reader = format.createReader();
  const open = new Map<string, Draft>();
  const retold = new Map<string, Draft[]>();
  // Every conversation of a log may repeat one long system message.
  const shared = memoised((text) => text);
  const counts = { records: 0, skipped: 0 };
  let line = 0;
  let firstSkipped = 0;

  /** A telling is dropped once a later one holds all of its words. */
  function close(name: string): void {
    const draft = open.get(name);
    if (!draft) return;
    const ids = new Set(draft.steps.map(({ id }) => id));
    const differing = retold
      .get(name)
      ?.filter(({ steps }) => steps.some((step) => isByPerson(step) && !ids.has(step.id)));
    retold.set(name, [...(differing ?? []), draft]);
    open.delete(name);
  }

  function take(step: TranscriptStep): void {
    const { conversation: name } = step;
    if (step.kind === "start") return close(name);
    if (step.kind === "instructions") step.text = shared(step.text);
    if (!open.has(name)) open.set(name, { steps: [], turn: digest(name, ""), stepsInTurn: 0 });
    append(open.get(name)!, step, line, fallbackTime);
  }

  await forEachLine(path, (bytes) => {
    line++;
    if (bytes && bytes.length < 4 && !bytes.toString().trim()) return true;
    // People export and edit chat logs, while agents always write UTF-8.
    if (format.isPublic && bytes && (!isUtf8(bytes) || bytes.includes(0)))
      throw new UserError(`Line ${line} of ${path} is not UTF-8 text. Save it with the UTF-8 encoding.`);
    const record = recordOn(bytes, reader);
    const steps = record === undefined ? undefined : reader.read(fields(record));
    counts[steps ? "records" : "skipped"]++;
    if (!steps) firstSkipped ||= line;
    steps?.forEach(take);
    return !(reader.isSubagent && steps);
  });
  reader.finish?.().forEach(take);
  await nextTurn();

  await mapPaced(reader.isSubagent ? [] : [...open.keys()], close);
  let ownCalls = 0;
  const conversations = await mapPaced([...retold], ([name, drafts]) =>
    drafts.flatMap(({ steps }): Conversation[] => {
      const isOwnCall = OUR_OWN_REPLY.test(steps.find(isWork)?.text?.slice(0, 20_000) ?? "");
      if (isOwnCall) ownCalls++;
      if (isOwnCall || !steps.some((step) => step.kind === "prompt" || isByPerson(step))) return [];
      matchResults(steps);
      return [{ id: digest(name), transcript, cwd: reader.whereabouts.cwd, steps: withoutDelivered(steps) }];
    }),
  );
  // An agent's transcript is full of bookkeeping, but every line of a chat log was meant to be read.
  const others = counts.skipped > 1 ? `, and ${counts.skipped - 1} more,` : "";
  const skips =
    format.isPublic && firstSkipped > 0 ? `Line ${firstSkipped}${others} could not be read. ${LOG_SHAPE}` : undefined;
  return { reader, ...counts, problem: reader.problem?.() ?? skips, ownCalls, conversations: conversations.flat() };
}
