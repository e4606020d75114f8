import { randomBytes } from "node:crypto";
import { access, constants, readdir, readFile, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { UserError } from "./errors";
import { isRunning } from "./processes";

export const MAX_INSTRUCTION_MB = 16;
export const MAX_TASK_FILE_MB = 64;

const ANY_WRITE_BIT = 0o222;

export const isMissing = (error: unknown): boolean =>
  ["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");

/** For `.catch`: a missing file gives undefined. */
export function ignoreMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

/** Keeps a byte order mark, so that writing the text back gives the same bytes. */
export async function readText(path: string, maxMegabytes: number): Promise<string> {
  const stats = await stat(path).catch(ignoreMissing);
  if (!stats) throw new UserError(`${path} does not exist.`);
  if (!stats.isFile()) throw new UserError(`${path} is not a file.`);
  if (stats.size > maxMegabytes * 2 ** 20)
    throw new UserError(`${path} is larger than the limit of ${maxMegabytes} MB.`);
  const bytes = await readFile(path);
  try {
    if (!bytes.includes(0)) return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    // Reported below.
  }
  throw new UserError(`${path} is not UTF-8 text. Save it with the UTF-8 encoding.`);
}

/** Named for its process, so that a write under way can be told from one that was killed. */
const tempPathFor = (path: string): string =>
  `${path}.tmp-${String(process.pid).padStart(10, "0")}${randomBytes(3).toString("hex")}`;

/** The first release put the time where the process id is, so its leftovers go too. */
async function clearKilledWrites(path: string): Promise<void> {
  for (const entry of await readdir(dirname(path), { withFileTypes: true })) {
    const [, name, pid] = /^(.*)\.tmp-(\d{10})[\da-f]{6}$/.exec(entry.name) ?? [];
    if (name === basename(path) && entry.isFile() && !isRunning(Number(pid))) await rm(join(dirname(path), entry.name));
  }
}

export async function replaceFile(path: string, text: string): Promise<void> {
  // A rename would replace a read-only file without complaint. Root, as in many containers, passes any access check.
  const mayWrite = await access(path, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!mayWrite || ((await stat(path)).mode & ANY_WRITE_BIT) === 0) throw new UserError(`${path} is read-only.`);
  // A leftover that cannot be removed is no reason to refuse the write.
  await clearKilledWrites(await realpath(path)).catch(() => undefined);
  const { writeFile } = await import("atomically");
  // Given a string, the library would not notice a short write on a full disk.
  await writeFile(path, Readable.from([text]), { tmpCreate: tempPathFor });
}
