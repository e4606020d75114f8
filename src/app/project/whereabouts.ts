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

/** Changes whenever `findWhereabouts` could give another answer for the same ledger. */
export async function stampOf(root: string, names: string[]): Promise<string> {
  const repository = repositoryAt(root);
  if (!repository) return "";
  const twins = (await otherWorktrees(root)).flatMap((twin) => names.map((name) => join(twin, name)));
  const paths = [join(repository.own, "HEAD"), join(repository.own, "logs", "HEAD"), ...twins];
  const stats = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  return stats.map((file) => `${file?.mtimeMs} ${file?.size}`).join();
}

/** `names` are the paths from `root` that the file may have had. */
export async function findWhereabouts(root: string, names: string[], ledger: LedgerState): Promise<Whereabouts> {
  const found = nowhere();
  if (!repositoryAt(root)) return found;
  const blobsIn = async (revisions: string[]): Promise<string[]> => {
    // It fails before the first commit, and for a file outside the repository.
    const changes = await changesTo(root, names, ["-m", `-${COMMITS_READ}`, ...revisions]).catch(() => []);
    return changes.flatMap(({ results }) => results);
  };
  const [here, anywhere] = await Promise.all([blobsIn(["HEAD"]), blobsIn(["--all", "--reflog"])]);
  for (const [blob, text] of await readBlobs(root, [...here, ...anywhere])) {
    await nextTurn();
    const { writes, keys } = contentsOf(text, ledger, null);
    for (const id of writes) found.committed.add(id);
    for (const key of keys) found.rulesOnAnyBranch.add(key);
    if (!here.includes(blob)) continue;
    for (const id of writes) found.onThisBranch.add(id);
    for (const key of keys) found.rulesOnThisBranch.add(key);
  }
  for (const twin of await otherWorktrees(root)) {
    for (const name of names) {
      const text = await readText(join(twin, name), MAX_INSTRUCTION_MB).catch(() => "");
      const { writes } = contentsOf(text, ledger, ledger.heads.get(worktreeOf(twin)?.name) ?? null);
      for (const id of writes) found.inOtherWorktrees.add(id);
    }
  }
  return found;
}
