// One run's events, appended as they happen, so that the run can resume without paying twice.
import { appendFileSync, closeSync, fstatSync, openSync } from "node:fs";
import { promptDigest } from "../base/digest";
import type { RunEvent } from "../engine/calls/events";
import { holdsSecret } from "../secrets/redact";
import { RUNS_KEPT_WHOLE } from "./forgetting";
import { readJsonLines } from "../base/json-lines";
import { journalPath, keepNewestBeside, prepareToWrite, toStateJson } from "./state-folder";

/** A call's `system` is the name of a `prompt` entry, since hundreds of calls share each one. */
export type JournalEntry = RunEvent | { type: "prompt"; name: string; text: string };

export interface Journal {
  /** The calls of this run's earlier sittings. */
  earlierCalls: RunEvent[];
  recall(key: string): unknown;
  write(event: RunEvent): void;
  close(): void;
}

/** Only lines that hold `containing` are parsed. One that cannot be read costs one call again, so it is passed over. */
export const readJournal = (root: string, runId: string, containing?: string[]): AsyncGenerator<JournalEntry> =>
  readJsonLines(journalPath(root, runId), containing) as AsyncGenerator<JournalEntry>;

export async function openJournal(root: string, runId: string): Promise<Journal> {
  const path = journalPath(root, runId);
  await prepareToWrite(root, path);
  const earlierCalls: RunEvent[] = [];
  const values = new Map<string, unknown>();
  const prompts = new Set<string>();
  for await (const entry of readJournal(root, runId)) {
    if (entry.type === "call" || entry.type === "call-failed") earlierCalls.push(entry);
    if (entry.type === "prompt") prompts.add(entry.name);
    if (entry.type === "memo") values.set(entry.key, entry.value);
    // A redacted answer would score differently, so that call is made again.
    if (entry.type === "call" && !(entry.role === "generator" && holdsSecret(entry.reply)))
      values.set(entry.key, entry.reply);
  }

  const file = openSync(path, "a");
  // Starts a fresh line after one that a crash cut short.
  if (fstatSync(file).size > 0) appendFileSync(file, "\n");
  await keepNewestBeside(path, RUNS_KEPT_WHOLE);
  // Synchronous, so that a finished call is on disk before anything depends on it.
  const append = (entry: JournalEntry): void => appendFileSync(file, `${toStateJson(entry)}\n`);
  return {
    earlierCalls,
    recall: (key) => values.get(key),
    write(event) {
      if (event.type === "progress") return;
      if (event.type !== "call") return append(event);
      const name = promptDigest(event.system);
      if (!prompts.has(name)) append({ type: "prompt", name, text: event.system });
      prompts.add(name);
      append({ ...event, system: name });
    },
    close: () => closeSync(file),
  };
}
