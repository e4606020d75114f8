// Setting git up to merge the instruction file with ACE.
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { git } from "../../git/git";
import { USUAL_PATHS } from "../project/instruction-file";
import type { Project } from "../project/project";

const DRIVER = "ace-playbook";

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
  const prefix = (await git(cwd, ["rev-parse", "--show-prefix"])).trim();
  // The file may be renamed to another usual name. One with no playbook is merged as git would.
  const names = new Set([basename(file.path), ...USUAL_PATHS.filter((name) => !name.includes("/"))]);
  const existing = await readFile(attributes, "utf8").catch(() => "");
  const rules = [...names].map((name) => `${JSON.stringify(`/${prefix}${name}`)} merge=${DRIVER}\n`);
  await mkdir(dirname(attributes), { recursive: true });
  await writeFile(
    attributes,
    existing.replace(/(?<=[^\n])$/, "\n") + rules.filter((rule) => !existing.includes(rule)).join(""),
  );
}
