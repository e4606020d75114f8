// A workspace's twins in the other worktrees of its repository, read from git's own files.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";

/** These files are a line long, and paths are made from them, so they are read at once. */
function readLine(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").trim();
  } catch {
    return undefined;
  }
}

export interface Repository {
  top: string;
  /** This worktree's git folder. */
  own: string;
  /** The git folder that all its worktrees share. */
  common: string;
}

export function repositoryAt(folder: string): Repository | undefined {
  const dotGit = join(folder, ".git");
  if (existsSync(join(dotGit, "HEAD"))) return { top: folder, own: dotGit, common: dotGit };
  const linked = existsSync(dotGit) && readLine(dotGit)?.replace(/^gitdir: /, "");
  if (!linked) return dirname(folder) === folder ? undefined : repositoryAt(dirname(folder));
  const own = resolve(folder, linked);
  return { top: folder, own, common: resolve(own, readLine(join(own, "commondir")) ?? ".") };
}

/** Undefined outside git, and with a detached HEAD. */
export function branchAt(root: string): string | undefined {
  const repository = repositoryAt(root);
  return repository && /^ref: refs\/heads\/(.+)/.exec(readLine(join(repository.own, "HEAD")) ?? "")?.[1];
}

/** For a folder in a linked worktree: that worktree's name, and the same folder in the main worktree. */
export function worktreeOf(root: string): { name: string; mainTwin: string } | undefined {
  const repository = repositoryAt(root);
  if (!repository || basename(repository.common) !== ".git") return undefined;
  const { top, own, common } = repository;
  // A `.git` file can name any folder, so the repository must know this worktree too.
  const backLink = dirname(own) === join(common, "worktrees") && readLine(join(own, "gitdir"));
  const known = backLink && dirname(resolve(own, backLink));
  const twin = join(dirname(common), relative(top, root));
  const isLinked = known && existsSync(known) && realpathSync(known) === top && existsSync(twin);
  return isLinked ? { name: basename(own), mainTwin: realpathSync(twin) } : undefined;
}

/** The workspace comes first. */
export async function workspaceRoots(root: string): Promise<string[]> {
  const repository = repositoryAt(root);
  if (!repository) return [root];

  const { top, common } = repository;
  const folder = join(common, "worktrees");
  const linked = (await readdir(folder).catch(() => [])).flatMap((name) => {
    const dotGit = readLine(join(folder, name, "gitdir"));
    return dotGit ? [resolve(folder, name, dotGit)] : [];
  });
  const twins = [common, ...linked]
    .filter((path) => basename(path) === ".git")
    .map((path) => join(dirname(path), relative(top, root)));
  return [...new Set([root, ...(await Promise.all(twins.map((twin) => realpath(twin).catch(() => twin))))])];
}
