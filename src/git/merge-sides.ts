// The commits behind the three versions that git hands a merge driver, which is told nothing of them.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { changesTo, type FileChange } from "./file-versions";
import { git, nulSeparated } from "./git";
import { repositoryAt } from "./worktrees";

/** Older copies go unnoticed. */
const COMMITS_COMPARED = 100;

/** Each side's changes to the file that the other's history lacks, oldest first. */
export interface Sides {
  ours: FileChange[];
  theirs: FileChange[];
  /** Those of `theirs` that are being merged. A cherry-pick, or a step of a rebase, takes one. */
  incoming: FileChange[];
}

const blobOf = async (top: string, input: string): Promise<string> =>
  (await git(top, ["hash-object", "--stdin"], { input })).trim();

/** `names` are other paths that the file may have had. Gives undefined where the versions are not those of HEAD. */
export async function sidesOfMerge(
  cwd: string,
  texts: [string, string, string],
  names: string[],
): Promise<Sides | undefined> {
  const repository = repositoryAt(cwd);
  if (!repository) return undefined;
  const { top, own } = repository;
  const [base, ours, theirs] = await Promise.all(texts.map((text) => blobOf(top, text)));
  const tracked = nulSeparated(await git(top, ["ls-tree", "-r", "-z", "HEAD"]));
  const pathOf = (entry: string): string => entry.slice(entry.indexOf("\t") + 1);
  const path = tracked.filter((entry) => entry.includes(ours!)).map(pathOf)[0];
  if (path === undefined) return undefined;
  const inHead = new Set(tracked.map(pathOf));
  const paths = [path, ...names.filter((name) => !inHead.has(name))];
  const changesIn = async (...revisions: string[]): Promise<FileChange[]> =>
    (
      await changesTo(top, paths, ["--no-merges", "--full-diff", "--topo-order", `-${COMMITS_COMPARED}`, ...revisions])
    ).reverse();
  const readTip = async (name: string): Promise<string | undefined> =>
    (await readFile(join(own, name), "utf8").catch(() => "")).split("\n")[0] || undefined;

  // Git names the branch that it merges in a variable, and leaves MERGE_HEAD only once it has stopped.
  const variable = Object.keys(process.env).find((name) => /^GITHEAD_[\da-f]+$/i.test(name));
  const merged = variable?.slice("GITHEAD_".length) ?? (await readTip("MERGE_HEAD"));
  if (merged) {
    const incoming = await changesIn(merged, "^HEAD");
    return { ours: await changesIn("HEAD", `^${merged}`), theirs: incoming, incoming };
  }
  const around = await changesIn((await readTip("rebase-merge/orig-head")) ?? "--all", "^HEAD");
  const picked = around.find(({ before, after }) => before === base && after === theirs);
  return picked && { ours: await changesIn("HEAD", `^${picked.commit}`), theirs: around, incoming: [picked] };
}
