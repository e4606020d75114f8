// One run's events, appended as they happen, so that the run can resume without paying twice.
import { appendFileSync, closeSync, fstatSync, openSync } from "node:fs";
import { promptDigest } from "../base/digest";
import type { RunEvent } from "../engine/calls/events";
import type { Journalled } from "../engine/calls/replay";
import { holdsSecret } from "../secrets/redact";
import { RUNS_KEPT_WHOLE } from "./forgetting";
import { readJsonLines } from "../base/json-lines";
import { journalPath, keepNewestBeside, prepareToWrite, toStateJson } from "./state-folder";

/** A call's `system` is the name of a `prompt` entry, since hundreds of calls share each one. */
export type JournalEntry = RunEvent | { type: "prompt"; name: string; text: string };

export interface Journal {
  recall(key: string): Journalled[] | undefined;
  write(event: RunEvent): void;
  close(): void;
}

/** Only lines that hold `containing` are parsed. One that cannot be read costs one call again, so it is passed over. */
export const readJournal = (root: string, runId: string, containing?: string[]): AsyncGenerator<JournalEntry> =>
  readJsonLines(journalPath(root, runId), containing) as AsyncGenerator<JournalEntry>;

/** `onEarlier` hears the events of the run's earlier sittings. */
export async function openJournal(root: string, runId: string, onEarlier: (event: RunEvent) => void): Promise<Journal> {
  const path = journalPath(root, runId);
  await prepareToWrite(root, path);
  const values = new Map<string, Journalled[]>();
  const keep = (key: string, entry: Journalled): unknown => values.set(key, [...(values.get(key) ?? []), entry]);
  const prompts = new Set<string>();
  for await (const entry of readJournal(root, runId)) {
    if (entry.type === "prompt") prompts.add(entry.name);
    else onEarlier(entry);
    if (entry.type === "memo") keep(entry.key, entry);
    // A redacted answer would score differently, so that call is made again.
    if (entry.type === "call" && !(entry.role === "generator" && holdsSecret(entry.reply)))
      keep(entry.key, { value: entry.reply, basis: entry.basis, usage: entry.usage });
  }

  const file = openSync(path, "a");
  // Starts a fresh line after one that a crash cut short.
  if (fstatSync(file).size > 0) appendFileSync(file, "\n");
  await keepNewestBeside(path, RUNS_KEPT_WHOLE);
  // Synchronous, so that a finished call is on disk before anything depends on it.
  const append = (entry: JournalEntry): void => appendFileSync(file, `${toStateJson(entry)}\n`);
  return {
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
