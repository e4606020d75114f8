// Finding the file that holds, or will hold, a workspace's playbook.
import { readdir, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { CLAUDE } from "../../agents/claude/profile";
import { AGENTS, sharedFilesOf } from "../../agents/profiles";
import { UserError } from "../../base/errors";
import { isInside } from "../../base/paths";
import { parsePlaybook } from "../../playbook/parse";
import { ignoreMissing, MAX_INSTRUCTION_MB, readText } from "../../base/text-file";
import { groupBy } from "../../base/groups";
import { readStateNames } from "../../store/file-names";
import { stateNameOf } from "./renames";

export const USUAL_PATHS = [
  ...new Set([...sharedFilesOf(CLAUDE), "system.md", "prompts/system.md", ...AGENTS.flatMap(sharedFilesOf)]),
];

export const PERSONAL_FILE = CLAUDE.localFile;

const TEXT_DOCUMENT = /(?:\.(?:md|mdc|markdown|txt|prompt)|rules)$/i;
/** An import, or a symlink as git checks it out where links are off. */
const POINTER = /^@?(\S+\.(?:md|mdc|markdown|txt))$/i;

export interface InstructionFile {
  /** The real path. */
  path: string;
  /** From the workspace, with forward slashes. */
  name: string;
  /** The names under which agents reach it, its own included. */
  aliases: string[];
  /** The name under which its state is kept, if that is not `name`. */
  stateName?: string;
  /** It does not exist yet. */
  isPlanned?: boolean;
}

export const plannedFile = (root: string, name: string): InstructionFile => ({
  path: join(root, name),
  name,
  aliases: [name],
  isPlanned: true,
});

export const isUsualName = (name: string): boolean =>
  USUAL_PATHS.some((path) => path.toLowerCase().split("/").includes(name.toLowerCase()));

export const nameIn = (root: string, path: string): string => relative(root, path).split(sep).join("/");

async function findIgnoringCase(root: string, usualPath: string): Promise<string | undefined> {
  let path = root;
  for (const wanted of usualPath.split("/")) {
    const names = (await readdir(path).catch(ignoreMissing)) ?? [];
    const name = names.includes(wanted) ? wanted : names.find((name) => name.toLowerCase() === wanted.toLowerCase());
    if (!name) return undefined;
    path = join(path, name);
  }
  return path;
}

/** Follows symlinks and pointer files. A cloned repository must not lead a run to `.env` or out of the workspace. */
async function follow(root: string, start: string, trusted: boolean): Promise<InstructionFile> {
  const aliases: string[] = [];
  for (let path = start; ;) {
    const real = await realpath(path).catch(ignoreMissing);
    if (!real) throw new UserError(`${start} does not exist.`);
    const isAsNamed =
      trusted &&
      path === start &&
      basename(real) === basename(start) &&
      dirname(real) === (await realpath(dirname(start)));
    if (!isAsNamed && (!isInside(root, real) || !TEXT_DOCUMENT.test(real))) {
      throw new UserError(
        `${nameIn(root, start)} leads to ${real}, which is not a text document inside the workspace.`,
      );
    }
    const name = nameIn(root, real);
    if (aliases.includes(name)) throw new UserError(`${nameIn(root, start)} imports itself in a circle.`);
    aliases.push(nameIn(root, path), name);
    const pointer = POINTER.exec((await readText(real, MAX_INSTRUCTION_MB)).trim())?.[1];
    const next = pointer && (await realpath(resolve(dirname(real), pointer)).catch(ignoreMissing));
    if (!next) return { path: real, name, aliases };
    path = next;
  }
}

/** Every usual file, in order of preference; one that cannot be used gives its error. `root` is a real path. */
async function usualFiles(root: string): Promise<(InstructionFile | UserError)[]> {
  const found = await Promise.all(USUAL_PATHS.map((path) => findIgnoringCase(root, path)));
  const keepUserError = (error: unknown): UserError => {
    if (error instanceof UserError) return error;
    throw error;
  };
  return Promise.all(found.flatMap((path) => (path ? [follow(root, path, false).catch(keepUserError)] : [])));
}

const usable = (files: (InstructionFile | UserError)[]): InstructionFile[] =>
  files.flatMap((file) => (file instanceof UserError ? [] : [file]));

function withAllAliases(file: InstructionFile, others: InstructionFile[]): InstructionFile {
  const same = [file, ...others.filter(({ path }) => path === file.path)];
  return { ...file, aliases: [...new Set(same.flatMap(({ aliases }) => aliases))] };
}

export async function listInstructionFiles(root: string): Promise<InstructionFile[]> {
  return usable(await usualFiles(root)).filter(
    (file, index, all) => all.findIndex(({ path }) => path === file.path) === index,
  );
}

/** The usual files, and any others that ACE has written to. */
export async function listFilesToSwitchTo(root: string): Promise<InstructionFile[]> {
  const known = [...(await readStateNames(root)).keys(), PERSONAL_FILE].map((name) =>
    follow(root, resolve(root, name), false).catch(() => []),
  );
  const files = [...(await listInstructionFiles(root)), ...(await Promise.all(known)).flat()];
  return [...groupBy(files, ({ path }) => path).values()].map(([file]) => file);
}

type Choice = { path: string; trusted: boolean };

/** A `trusted` choice was typed by the user, and may lie anywhere. */
export async function findInstructionFile(root: string, choice?: Choice): Promise<InstructionFile | undefined> {
  const file = await chooseFile(root, choice);
  const stateName = file && (await stateNameOf(root, file, USUAL_PATHS));
  return file && stateName !== file.name ? { ...file, stateName } : file;
}

async function chooseFile(root: string, choice?: Choice): Promise<InstructionFile | undefined> {
  const usual = await usualFiles(root);
  const files = usable(usual);
  if (choice) return withAllAliases(await follow(root, resolve(root, choice.path), choice.trusted), files);
  for (const file of files.length > 1 ? files : []) {
    if (parsePlaybook(await readText(file.path, MAX_INSTRUCTION_MB)).region) return withAllAliases(file, files);
  }
  if (usual[0] instanceof UserError) throw usual[0];
  return usual[0] && withAllAliases(usual[0], files);
}
