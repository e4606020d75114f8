// Making and changing throwaway copies. No link in one leads back to the user's files.
import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { copyFile, lstat, mkdir, readdir, readlink, realpath, rm, stat, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { promisify } from "node:util";
import { UserError } from "../base/errors";
import { isInside } from "../base/paths";
import { nulSeparated } from "../git/git";
import { turnToSpawn } from "../base/spawning";

const FILES_AT_ONCE = 16;
const CP_FLAGS = ({ linux: "-a", darwin: "-cpRP" } as Partial<Record<string, string>>)[process.platform];
const COPY_AND_LIST_LINKS = `cp ${CP_FLAGS} "$1/." "$2" && find "$2" -type l -print0 -delete`;

const run = promisify(execFile);

/** Copies these files and folders. A link that leaves `from` is dropped, unless `trustsLinks`. */
export async function copyPaths(from: string, to: string, paths: string[], trustsLinks = false): Promise<void> {
  const made = new Map<string, Promise<unknown>>();
  const makeFolder = (folder: string): Promise<unknown> =>
    made.get(folder) ?? made.set(folder, mkdir(folder, { recursive: true })).get(folder)!;

  /** The system's `cp` is several times faster on a node_modules. Gives the links in the folder, which are made anew. */
  async function copyFolder(path: string): Promise<string[]> {
    await turnToSpawn();
    const args = ["-c", COPY_AND_LIST_LINKS, "sh", join(from, path), join(to, path)];
    const { stdout } = await run("/bin/sh", args, { maxBuffer: Infinity });
    return nulSeparated(stdout).map((link) => relative(to, link));
  }

  async function copyOne(path: string): Promise<string[]> {
    const [source, target] = [join(from, path), join(to, path)];
    const stats = await lstat(source).catch(() => undefined);
    if (!stats) return [];
    await makeFolder(stats.isDirectory() ? target : dirname(target));
    if (stats.isDirectory() && CP_FLAGS) return copyFolder(path);
    if (stats.isDirectory()) return (await readdir(source)).map((name) => join(path, name));
    if (stats.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE);
    if (stats.isSymbolicLink()) {
      const destination = resolve(dirname(source), await readlink(source));
      // On Windows only a junction needs no privilege. Other systems ignore the type.
      const type = (await stat(source).catch(() => undefined))?.isDirectory() ? "junction" : "file";
      if (isInside(from, destination)) await symlink(relative(dirname(source), destination) || ".", target, type);
      else if (trustsLinks) await symlink(destination, target, type);
    }
    return [];
  }

  for (const queue = [...paths]; queue.length > 0;) {
    for (const found of await Promise.all(queue.splice(-FILES_AT_ONCE).map(copyOne)))
      for (const path of found) queue.push(path);
  }
}

/** Removes whatever is at `path`, after making sure that no link on the way leads out of the copy. */
export async function clearPath(copy: string, path: string): Promise<void> {
  const target = resolve(copy, path);
  if (target === copy || !isInside(copy, target)) throw new UserError(`${path} is not inside the workspace.`);
  let folder = copy;
  for (const name of relative(copy, dirname(target)).split(sep).filter(Boolean)) {
    folder = join(folder, name);
    const real = await realpath(folder).catch(() => undefined);
    if (!real || !isInside(copy, real) || !(await lstat(real)).isDirectory()) await rm(folder, { force: true });
  }
  await rm(target, { recursive: true, force: true });
}

export async function putFile(copy: string, path: string, text: string): Promise<void> {
  await clearPath(copy, path);
  await mkdir(dirname(join(copy, path)), { recursive: true });
  await writeFile(join(copy, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}
