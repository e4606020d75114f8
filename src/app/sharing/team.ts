// Merging two branches' playbooks, as a git merge driver or after git has given up.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../base/errors";
import { mergePlaybooks, type Merged } from "../../playbook/merge";
import { groupBy } from "../../base/groups";
import { memoised, onceForEach } from "../../base/recent";
import { readBlobs, type FileChange } from "../../git/file-versions";
import { sidesOfMerge } from "../../git/merge-sides";
import { withPlaybookOf } from "../../playbook/conflicts";
import { commonBullets, type Commit } from "../../playbook/copied-commits";
import type { Hindsight } from "../../playbook/merge-bullets";
import { parsePlaybook } from "../../playbook/parse";
import type { Bullet } from "../../playbook/types";
import type { LedgerState } from "../../store/ledger-state";
import { USUAL_PATHS } from "../project/instruction-file";
import { git } from "../../git/git";
import type { Project } from "../project/project";

/** The base, ours and theirs. */
type Versions = [string, string, string];

async function mergeText(base: string, ours: string, theirs: string): Promise<Merged> {
  const folder = await mkdtemp(join(tmpdir(), "ace-merge-"));
  try {
    await Promise.all(
      Object.entries({ base, ours, theirs }).map(([name, text]) => writeFile(join(folder, name), text)),
    );
    const text = await git(folder, ["merge-file", "-p", "ours", "base", "theirs"], { okUpTo: 127 });
    return { text, conflicts: text.match(/^<{7} ours\r?$/gm)?.length ?? 0 };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Without git's history, the merge goes by the three texts alone. */
async function commonBulletsIn(cwd: string, texts: Versions, names: string[]): Promise<Bullet[] | undefined> {
  const sides = await sidesOfMerge(cwd, texts, names).catch(() => undefined);
  if (!sides || sides.ours.length === 0) return undefined;
  const blobs = await readBlobs(
    cwd,
    [...sides.ours, ...sides.theirs].flatMap(({ before, after }) => [before, after]),
  );
  const bulletsIn = memoised((blob) => parsePlaybook(blobs.get(blob) ?? "").bullets);
  const commitOf = onceForEach((change: FileChange): Commit => ({
    ...change,
    before: bulletsIn(change.before),
    after: bulletsIn(change.after),
  }));
  const incoming = new Set(sides.incoming.map(commitOf));
  return commonBullets(parsePlaybook(texts[0]).bullets, sides.ours.map(commitOf), sides.theirs.map(commitOf), incoming);
}

/** What this clone has on record of rewordings, and of Tidy's merges. */
function hindsightOf({ writes, wordings }: LedgerState): Hindsight {
  const keys = new Map([...wordings.values()].map(({ key, content }) => [content, key]));
  const removals = groupBy(
    [...writes.values()].flatMap(({ removed }) => removed),
    ({ key }) => key,
  );
  return {
    recordedRule: (content) => keys.get(content),
    wasMergedInto: (gone, heir) =>
      (removals.get(keys.get(gone.content) ?? "") ?? []).some(({ into }) => into && into === keys.get(heir.content)),
  };
}

/** `cwd` and `project` say where to look for what the texts cannot tell. */
export async function mergeVersions(texts: Versions, cwd?: string, project?: Project): Promise<Merged> {
  const ledger = await project?.ledger.read().catch(() => undefined);
  const common =
    cwd === undefined ? undefined : await commonBulletsIn(cwd, texts, project?.possibleNames ?? USUAL_PATHS);
  return mergePlaybooks(...texts, mergeText, { common, ...(ledger && hindsightOf(ledger)) });
}

/** From the three versions that git keeps during a conflict. `current` keeps all but its playbook. */
export async function mergeConflicted(project: Project, current: string): Promise<Merged> {
  const { file, root } = project;
  const stage = (number: number): Promise<string> =>
    git(dirname(file.path), ["cat-file", "blob", `:${number}:./${basename(file.path)}`]);
  const texts = await Promise.all([stage(1).catch(() => ""), stage(2), stage(3)]).catch(() => {
    throw new UserError(`Git has no merge conflict in ${file.name}.`);
  });
  const text = withPlaybookOf((await mergeVersions(texts, root, project)).text, current);
  return { text, conflicts: text.match(/^<{7}(?: .*)?$/gm)?.length ?? 0 };
}
