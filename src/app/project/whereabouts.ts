// Where the writes and rules that are missing from the file have gone: to a commit, to another worktree, or nowhere.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { nextTurn } from "../../base/pacing";
import { MAX_INSTRUCTION_MB, readText } from "../../base/text-file";
import { changesTo, readBlobs } from "../../git/file-versions";
import { repositoryAt, workspaceRoots, worktreeOf } from "../../git/worktrees";
import { parsePlaybook } from "../../playbook/parse";
import type { LedgerState } from "../../store/ledger-state";
import { stateFolder } from "../../store/state-folder";
import { headOf, writesUpTo } from "./held-writes";
import { indexRules } from "./rule-index";

/** Each write records what was found, so only the versions since the last one matter. */
const COMMITS_READ = 60;
const CLOCK_SKEW_MS = 7 * 24 * 3600_000;

/** The ids of writes, and the keys of rules. */
export interface Whereabouts {
  /** In a commit or a stash, on any branch. */
  committed: Set<string>;
  onThisBranch: Set<string>;
  inOtherWorktrees: Set<string>;
  rulesOnThisBranch: Set<string>;
  rulesOnAnyBranch: Set<string>;
}

export const nowhere = (): Whereabouts => ({
  committed: new Set(),
  onThisBranch: new Set(),
  inOtherWorktrees: new Set(),
  rulesOnThisBranch: new Set(),
  rulesOnAnyBranch: new Set(),
});

function contentsOf(text: string, ledger: LedgerState, assumed: string | null): { writes: string[]; keys: string[] } {
  const playbook = parsePlaybook(text);
  const writes = writesUpTo(ledger, headOf(playbook, indexRules(playbook, ledger), ledger, assumed));
  // These keys decide where a rule may be reworded, so they cannot rest on a rewording.
  const { known } = indexRules(playbook, ledger, { mayBeReworded: () => false });
  return { writes: [...writes].map(({ id }) => id), keys: [...known.values()] };
}

const otherWorktrees = async (root: string): Promise<string[]> =>
  (await workspaceRoots(root)).slice(1).filter((twin) => stateFolder(twin) === stateFolder(root));

/** Changes with each commit, checkout and stash, and with the file in another worktree. */
async function stampOf(own: string, twins: string[]): Promise<string> {
  const paths = [...["HEAD", "index", join("logs", "HEAD")].map((name) => join(own, name)), ...twins];
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return stats.map((file) => `${file?.mtimeMs} ${file?.size}`).join();
}

/** The file's texts in the commits since a time, so that a long history is never walked to its start. */
async function committedTexts(
  root: string,
  names: string[],
  since: number,
): Promise<{ text: string; isHere: boolean }[]> {
  const blobsIn = async (revisions: string[]): Promise<string[]> => {
    const options = [
      "-m",
      `-${COMMITS_READ}`,
      `--since=${new Date(since - CLOCK_SKEW_MS).toISOString()}`,
      ...revisions,
    ];
    // It fails before the first commit, and for a file outside the repository.
    return (await changesTo(root, names, options).catch(() => [])).flatMap(({ results }) => results);
  };
  const [here, anywhere] = await Promise.all([blobsIn(["HEAD"]), blobsIn(["--all", "--reflog"])]);
  return [...(await readBlobs(root, [...here, ...anywhere]))].map(([blob, text]) => ({
    text,
    isHere: here.includes(blob),
  }));
}

/** `names` are the paths from `root` that the file may have had. Git is asked again only once something in it has moved. */
export function createTracker(
  root: string,
  names: string[],
): (ledger: LedgerState, since: number) => Promise<Whereabouts> {
  let commits: { stamp: string; since: number; texts: ReturnType<typeof committedTexts> } | undefined;
  let last = { stamp: "", found: nowhere() };
  return async (ledger, since) => {
    const repository = repositoryAt(root);
    if (!repository) return last.found;
    const twins = (await otherWorktrees(root)).flatMap((twin) =>
      names.map((name) => ({ twin, path: join(twin, name) })),
    );
    const gitStamp = await stampOf(
      repository.own,
      twins.map(({ path }) => path),
    );
    if (commits?.stamp !== gitStamp || since < commits.since)
      commits = { stamp: gitStamp, since, texts: committedTexts(root, names, since) };
    const stamp = `${gitStamp} ${commits.since} ${ledger.writes.size} ${ledger.wordings.size}`;
    if (stamp === last.stamp) return last.found;

    const found = nowhere();
    for (const { text, isHere } of await commits.texts) {
      await nextTurn();
      const { writes, keys } = contentsOf(text, ledger, null);
      for (const id of writes) found.committed.add(id);
      for (const key of keys) found.rulesOnAnyBranch.add(key);
      for (const id of isHere ? writes : []) found.onThisBranch.add(id);
      for (const key of isHere ? keys : []) found.rulesOnThisBranch.add(key);
    }
    for (const { twin, path } of twins) {
      const text = await readText(path, MAX_INSTRUCTION_MB).catch(() => undefined);
      const assumed = ledger.heads.get(worktreeOf(twin)?.name) ?? null;
      for (const id of text === undefined ? [] : contentsOf(text, ledger, assumed).writes)
        found.inOtherWorktrees.add(id);
    }
    last = { stamp, found };
    return found;
  };
}
