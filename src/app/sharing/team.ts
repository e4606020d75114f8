// Merging two branches' playbooks, as a git merge driver or after git has given up.
import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../base/errors";
import { mergePlaybooks, type Merged } from "../../playbook/merge";
import { git } from "../../git/git";
import type { Project } from "../project/project";

const DRIVER = "ace-playbook";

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

export const mergeVersions = (base: string, ours: string, theirs: string): Promise<Merged> =>
  mergePlaybooks(base, ours, theirs, mergeText);

/** From the three versions that git keeps during a conflict. */
export async function mergeConflicted({ file }: Project): Promise<Merged> {
  const stage = (number: number): Promise<string> =>
    git(dirname(file.path), ["cat-file", "--filters", `:${number}:./${basename(file.path)}`]);
  const [base, ours, theirs] = await Promise.all([stage(1).catch(() => ""), stage(2), stage(3)]).catch(() => {
    throw new UserError(`Git has no merge conflict in ${file.name}.`);
  });
  return mergeVersions(base, ours, theirs);
}

const quoted = (path: string): string => `'${path.replaceAll("\\", "/").replaceAll("'", "'\\''")}'`;

/** For this clone only. The command line is copied, since an extension's folder changes with each update. */
export async function installMergeDriver({ file }: Project, commandLine: string): Promise<void> {
  const cwd = dirname(file.path);
  const common = resolve(cwd, (await git(cwd, ["rev-parse", "--git-common-dir"])).trim());
  const copy = join(common, "ace-playbook.cjs");
  await copyFile(commandLine, copy);
  const node = `"$(command -v node || echo ${quoted(process.execPath)})"`;
  await git(cwd, ["config", `merge.${DRIVER}.name`, "ACE Playbook"]);
  await git(cwd, ["config", `merge.${DRIVER}.driver`, `ELECTRON_RUN_AS_NODE=1 ${node} ${quoted(copy)} merge %O %A %B`]);

  const attributes = join(common, "info", "attributes");
  const path = (await git(cwd, ["rev-parse", "--show-prefix"])).trim() + basename(file.path);
  const rule = `${JSON.stringify(`/${path}`)} merge=${DRIVER}\n`;
  const existing = await readFile(attributes, "utf8").catch(() => "");
  await mkdir(dirname(attributes), { recursive: true });
  if (!existing.includes(rule)) await writeFile(attributes, `${existing.replace(/(?<=[^\n])$/, "\n")}${rule}`);
}
