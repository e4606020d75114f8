// `.ace/state`: its format version and its places.
import { existsSync } from "node:fs";
import { lstat, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { digest } from "../base/digest";
import { UserError } from "../base/errors";
import { worktreeOf } from "../git/worktrees";
import { redactSecrets } from "../secrets/redact";
import { ignoreMissing } from "../base/text-file";

/** Format 1 is part of format 2, so the first write migrates it by changing the number. */
const FORMAT = 2;
const READABLE_FORMATS = ["1", "2"];
const EXCERPTS_KEPT = 2000;

const STATE = join(".ace", "state");

/** Linked worktrees share the main one's state, so that it outlives them. One that has state of its own keeps it. */
function homeOf(root: string): string {
  return existsSync(join(root, STATE, "format")) ? root : (worktreeOf(root)?.mainTwin ?? root);
}

export const stateFolder = (root: string): string => join(homeOf(root), STATE);

const logName = (fileName: string): string =>
  `${fileName.replace(/[^\w-]+/g, "-").slice(-60)}-${digest(fileName).slice(0, 8)}.jsonl`;

export const ledgerPath = (root: string, fileName: string): string =>
  join(stateFolder(root), "ledgers", logName(fileName));

export const themesPath = (root: string, fileName: string): string =>
  join(stateFolder(root), "themes", logName(fileName));

export const journalPath = (root: string, runId: string): string => join(stateFolder(root), "runs", `${runId}.jsonl`);

export const excerptPath = (root: string, episode: string): string =>
  join(stateFolder(root), "excerpts", `${episode}.txt`);

export const versionPath = (root: string, fingerprint: string): string =>
  join(stateFolder(root), "versions", `${fingerprint}.md`);

export const cachePath = (root: string, name: string): string => join(stateFolder(root), "cache", name);

export async function writeStateFile(
  root: string,
  path: string,
  text: string | Uint8Array | Iterable<string>,
): Promise<void> {
  await prepareToWrite(root, path);
  await writeFile(path, text);
}

export async function assertReadableFormat(root: string): Promise<void> {
  const path = join(stateFolder(root), "format");
  const format = (await readFile(path, "utf8").catch(ignoreMissing))?.trim();
  if (!format || READABLE_FORMATS.includes(format)) return;
  throw new UserError(
    `${path} says state format ${format.slice(0, 20)}, and this version reads up to format ${FORMAT}. Update ACE Playbook.`,
  );
}

/** A cloned repository could hold a link that leads our writes anywhere. */
export async function assertNoLinks(root: string, path: string): Promise<void> {
  for (let part = path; part.length > root.length; part = dirname(part)) {
    if ((await lstat(part).catch(ignoreMissing))?.isSymbolicLink())
      throw new UserError(`${part} is a symbolic link, and ACE never writes through one.`);
  }
}

/** Readies the folders above a state file. */
export async function prepareToWrite(root: string, path: string): Promise<void> {
  const home = homeOf(root);
  await assertNoLinks(home, path);
  await assertReadableFormat(home);
  await mkdir(dirname(path), { recursive: true });
  for (const [name, text] of Object.entries({ ".gitignore": "*\n", format: `${FORMAT}\n` })) {
    const file = join(home, STATE, name);
    // Any other .gitignore, from a crash or a clone, would let git take private excerpts.
    await assertNoLinks(home, file);
    if ((await readFile(file, "utf8").catch(ignoreMissing)) !== text) await writeFile(file, text);
  }
}

/** Everything stored passes through here, and so loses its secrets. */
export const toStateJson = (value: unknown): string =>
  JSON.stringify(value, (_, item: unknown) =>
    typeof item === "string" && item.length > 11 ? redactSecrets(item) : item,
  );

/** Deletes all but the newest files in the folder of `path`. */
export async function keepNewestBeside(path: string, count: number): Promise<void> {
  const names = await readdir(dirname(path));
  if (names.length <= count) return;
  const files = await Promise.all(
    names
      .map((name) => join(dirname(path), name))
      .map(async (file) => ({ file, time: (await lstat(file).catch(ignoreMissing))?.mtimeMs ?? 0 })),
  );
  await Promise.all(
    files
      .sort((a, b) => b.time - a.time)
      .slice(count)
      .map(({ file }) => rm(file, { force: true, recursive: true })),
  );
}

export async function keepExcerpts(root: string, excerpts: { episode: string; text: string }[]): Promise<void> {
  for (const { episode, text } of excerpts) await writeStateFile(root, excerptPath(root, episode), text);
  if (excerpts[0]) await keepNewestBeside(excerptPath(root, excerpts[0].episode), EXCERPTS_KEPT);
}
