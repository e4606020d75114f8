// What a workspace holds.
import { access, readdir } from "node:fs/promises";
import { join } from "node:path";
import { git, nulSeparated } from "./git";

const MAX_WALKED = 50_000;
const NEVER_WALKED = new Set([".git", "node_modules", ".venv", "venv", "target", ".cache"]);

async function walk(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of files.length < MAX_WALKED
      ? await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
      : []) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!NEVER_WALKED.has(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

async function listedByGit(root: string): Promise<string[]> {
  const listed = nulSeparated(await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
  const deleted = new Set(nulSeparated(await git(root, ["ls-files", "-z", "--deleted"])));
  return [...new Set(listed)].filter((path) => !deleted.has(path));
}

/** From the workspace, with forward slashes, and without what git ignores, unless it ignores the whole workspace. */
export async function listFiles(root: string): Promise<string[]> {
  const listed = await listedByGit(root).catch(() => []);
  return listed.length > 0 ? listed : walk(root);
}

export const exists = (...parts: string[]): Promise<boolean> =>
  access(join(...parts)).then(
    () => true,
    () => false,
  );
