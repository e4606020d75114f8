// One instruction file's proposals, votes and decisions, as an append-only log that several processes share.
import { appendFile, open, readFile, truncate } from "node:fs/promises";
import * as z from "zod/mini";
// Reaching it as `z.core.$ZodError` would bundle all of zod, with every locale.
import { $ZodError } from "zod/v4/core";
import { UserError } from "../base/errors";
import { createPacer, mapPaced } from "../base/pacing";
import { forgetter, isDueToForget } from "./forgetting";
import { applyRecord, emptyState, type LedgerState } from "./ledger-state";
import { LedgerRecord } from "./records";
import { assertReadableFormat, ledgerPath, prepareToWrite, toStateJson } from "./state-folder";
import { ignoreMissing, replaceFile } from "../base/text-file";

/** A killed process's lock goes stale after 5 s, which the retries outlast. */
const LOCK_OPTIONS = {
  realpath: false,
  stale: 5000,
  retries: { retries: 300, factor: 1.5, minTimeout: 5, maxTimeout: 100, randomize: true },
};

const AnyList = z.array(z.unknown());

/** Damage breaks a line's JSON or its shape. Only a later release writes a whole record with a kind that is new here. */
const namesUnknownKind = (error: unknown): boolean =>
  error instanceof $ZodError &&
  error.issues.some(({ code, path }) => code === "invalid_value" || (code === "invalid_union" && path[0] === "type"));

/** The records of one line land together or not at all. */
async function toLine(records: LedgerRecord[]): Promise<string> {
  return `[${(await mapPaced(records, (record) => toStateJson(LedgerRecord.parse(record)))).join(",")}]\n`;
}

export interface Transaction {
  /** Includes what this transaction has appended. */
  ledger: LedgerState;
  append(records: LedgerRecord[]): Promise<void>;
}

export class Ledger {
  readonly path: string;
  private state = emptyState();
  private bytesRead = 0;
  private linesRead = 0;
  private inode?: number;
  private hasTornLine = false;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    fileName: string,
    private readonly onAppend?: () => void,
  ) {
    this.path = ledgerPath(root, fileName);
  }

  /** Takes no lock and writes nothing. The state is live: use it before the next `await`. */
  read(): Promise<LedgerState> {
    return this.inTurn(async () => {
      await this.catchUp();
      return this.state;
    });
  }

  /** No other process writes while `work` runs. `work` must not call `read` or `transact`. */
  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await prepareToWrite(this.root, this.path);
      const { lock } = (await import("proper-lockfile")).default;
      let lost: Error | undefined;
      const release = await lock(this.path, { ...LOCK_OPTIONS, onCompromised: (error) => (lost = error) });
      try {
        await this.catchUp();
        const append = async (records: LedgerRecord[]): Promise<void> => {
          const line = await toLine(records);
          if (lost) throw new UserError(`Another process took over ${this.path}. Try again.`);
          if (records.length === 0) return;
          if (this.hasTornLine) await truncate(this.path, this.bytesRead);
          await appendFile(this.path, line);
          await this.catchUp();
          this.onAppend?.();
        };
        return await work({ ledger: this.state, append });
      } finally {
        if (!lost) await release();
      }
    });
  }

  /** Rewrites the log without the details of old runs. Other processes notice the new file and read it afresh. */
  forgetOldDetails(): Promise<void> {
    return this.transact(async ({ ledger }) => {
      if (!isDueToForget(ledger)) return;
      const [forget, pace, lines] = [forgetter(ledger), createPacer(), [] as string[]];
      for (const line of (await readFile(this.path)).toString("utf8", 0, this.bytesRead).split("\n")) {
        const records = (await this.parseLine(line)).flatMap(forget);
        if (records.length > 0) lines.push(`${JSON.stringify(records)}\n`);
        await pace();
      }
      await replaceFile(this.path, lines.join(""));
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Reads only what is new. A last line with no end is a write in progress, or one that a crash cut short. */
  private async catchUp(): Promise<void> {
    if (this.bytesRead === 0) await assertReadableFormat(this.root);
    const file = await open(this.path).catch(ignoreMissing);
    try {
      const { size = 0, ino } = (await file?.stat()) ?? {};
      if (this.bytesRead > 0 && (size < this.bytesRead || ino !== this.inode)) {
        this.state = emptyState(this.state.revision + 1);
        this.bytesRead = this.linesRead = 0;
      }
      this.inode = ino;
      const pace = createPacer();
      let bytes = Buffer.alloc(size - this.bytesRead);
      if (file && bytes.length > 0) await file.read(bytes, 0, bytes.length, this.bytesRead);
      for (let end = bytes.indexOf("\n"); end !== -1; end = bytes.indexOf("\n")) {
        for (const record of await this.parseLine(bytes.toString("utf8", 0, end))) applyRecord(this.state, record);
        this.bytesRead += end + 1;
        this.linesRead++;
        bytes = bytes.subarray(end + 1);
        await pace();
      }
      this.hasTornLine = bytes.length > 0;
    } finally {
      await file?.close();
    }
  }

  private async parseLine(line: string): Promise<LedgerRecord[]> {
    try {
      const records = line.trim() ? AnyList.parse(JSON.parse(line)) : [];
      return await mapPaced(records, (record) => LedgerRecord.parse(record));
    } catch (error) {
      const place = `Line ${this.linesRead + 1} of ${this.path}`;
      throw new UserError(
        namesUnknownKind(error)
          ? `${place} is from a later release, so the file was left alone. Update ACE Playbook.`
          : `${place} is damaged. Delete that line to keep the rest.`,
      );
    }
  }
}
