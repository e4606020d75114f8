// A workspace's twins in the other worktrees of its repository, read from git's own files.
import { readdir, readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";

const readLine = (path: string): Promise<string | undefined> =>
  readFile(path, "utf8").then(
    (text) => text.trim(),
    () => undefined,
  );

async function commonGitFolder(top: string): Promise<string | undefined> {
  const dotGit = join(top, ".git");
  if (await readLine(join(dotGit, "HEAD"))) return dotGit;
  const linked = (await readLine(dotGit))?.replace(/^gitdir: /, "");
  return linked && resolve(top, linked, (await readLine(resolve(top, linked, "commondir"))) ?? ".");
}

/** The workspace comes first. */
export async function workspaceRoots(root: string): Promise<string[]> {
  let top = root;
  let common = await commonGitFolder(top);
  while (!common && dirname(top) !== top) {
    top = dirname(top);
    common = await commonGitFolder(top);
  }
  if (!common) return [root];

  const folder = join(common, "worktrees");
  const linked = await Promise.all(
    (await readdir(folder).catch(() => [])).map(async (name) => {
      const dotGit = await readLine(join(folder, name, "gitdir"));
      return dotGit ? [resolve(folder, name, dotGit)] : [];
    }),
  );
  const twins = [common, ...linked.flat()]
    .filter((path) => basename(path) === ".git")
    .map((path) => join(dirname(path), relative(top, root)));
  return [...new Set([root, ...(await Promise.all(twins.map((twin) => realpath(twin).catch(() => twin))))])];
}
