// The other files that a coding agent reads along with an instruction file.
import { readdir, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { currentHome } from "../../agents/homes";
import { agentsOf, sharedFilesOf } from "../../agents/profiles";
import { isInside } from "../../base/paths";
import type { DraftPlaybook } from "../../engine/ports";
import { nameIn, type InstructionFile } from "./instruction-file";
import { readText } from "../../base/text-file";

const MAX_IMPORT_DEPTH = 5;
const MAX_FILES = 100;
const IMPORT = /(?<=^|[\s*[(])@([^\s*)\]`]+\.(?:md|mdc|markdown|txt))/gim;

export const isLocalFile = (name: string): boolean => /\.local\.md$/i.test(name);

/** Which files the agents that read `file` also read, from its folder up to the workspace's. */
async function startingPoints(root: string, { aliases }: InstructionFile): Promise<string[]> {
  const folders = new Set([root]);
  for (const name of aliases)
    for (let folder = dirname(join(root, name)); isInside(root, folder) && folder !== root; folder = dirname(folder))
      folders.add(folder);
  const paths: string[] = [];
  for (const agent of agentsOf(aliases)) {
    const { localFile = [], overrideFile, rulesFolder } = agent;
    const names = sharedFilesOf(agent).concat(localFile);
    for (const folder of folders) {
      const isOverridden = overrideFile && aliases.includes(nameIn(root, join(folder, overrideFile)));
      if (!isOverridden) paths.push(...names.map((name) => join(folder, name)));
    }
    const rules = rulesFolder ? await readdir(join(root, rulesFolder), { recursive: true }).catch(() => []) : [];
    paths.push(...rules.filter((name) => name.endsWith(".md")).map((name) => join(root, rulesFolder!, name)));
  }
  return paths;
}

const personalFiles = ({ aliases }: InstructionFile): string[] =>
  agentsOf(aliases).flatMap(({ home, mainFile }) => (home ? join(currentHome(home), mainFile) : []));

export async function alsoLoaded(root: string, file: InstructionFile): Promise<DraftPlaybook["elsewhere"]> {
  const found: DraftPlaybook["elsewhere"] = [];
  const seen = new Set<string>();

  /** What a personal file imports is personal too. */
  async function visit(path: string, depth: number, origin: "repository" | "local" | "home"): Promise<void> {
    const real = await realpath(path).catch(() => undefined);
    if (!real || seen.has(real) || seen.size >= MAX_FILES || !/\.(?:md|mdc|markdown|txt)$/i.test(real)) return;
    // A repository's own files may not lead outside it.
    if (origin !== "home" && real !== file.path && !isInside(root, real)) return;
    seen.add(real);
    const text = await readText(real, 1).catch(() => "");
    const name = isInside(root, real) ? nameIn(root, real) : real.replace(homedir(), "~");
    const own = origin === "repository" && [path, name].some(isLocalFile) ? "local" : origin;
    if (real !== file.path) found.push({ name, text, isPrivate: own !== "repository" });
    const imports = depth < MAX_IMPORT_DEPTH ? text.replace(/^(```|~~~)[^]*?^\1/gm, "").matchAll(IMPORT) : [];
    for (const [, target] of imports) await visit(resolve(dirname(real), target!), depth + 1, own);
  }

  for (const path of [file.path, ...(await startingPoints(root, file))]) await visit(path, 0, "repository");
  for (const path of personalFiles(file)) await visit(path, 0, "home");
  return found;
}
