// What a repository still knows of work that was done in a folder that is gone.
import { git } from "./git";

const RECENT_MERGES = 2000;

export async function holdsCommit(root: string, commits: string[]): Promise<boolean> {
  const input = commits.flatMap((commit) => (/^[a-f\d]{7,64}$/.test(commit) ? `${commit}\n` : [])).join("");
  if (!input) return false;
  // A partial clone would otherwise ask its remote about another project's commits.
  const env = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  return (await git(root, ["cat-file", "--batch-check=%(objecttype)"], { input, env }).catch(() => "")).includes(
    "commit\n",
  );
}

/** Those that exist, here or on a remote, and those that merges name. */
export async function knownBranches(root: string): Promise<Set<string>> {
  const [refs, merges] = await Promise.all([
    git(root, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]).catch(() => ""),
    git(root, ["log", "--merges", "--format=%s", `--max-count=${RECENT_MERGES}`]).catch(() => ""),
  ]);
  const names = `${refs}\n${merges}`.matchAll(
    /^(?:refs\/heads\/|refs\/remotes\/[^/]+\/|Merge branch '|Merge pull request #\d+ from [^/]+\/)([^\s']+)/gm,
  );
  return new Set([...names].map(([, name]) => name!));
}
