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

export interface Repository {
  top: string;
  /** The git folder that all its worktrees share. */
  common: string;
}

export async function repositoryAt(folder: string): Promise<Repository | undefined> {
  const common = await commonGitFolder(folder);
  if (common) return { top: folder, common };
  return dirname(folder) === folder ? undefined : repositoryAt(dirname(folder));
}

/** The workspace comes first. */
export async function workspaceRoots(root: string): Promise<string[]> {
  const repository = await repositoryAt(root);
  if (!repository) return [root];

  const { top, common } = repository;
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
