// The workspace as a task starts from it: made and set up once, then copied for each attempt.
import { mkdir, readdir, rm } from "node:fs/promises";
import { posix } from "node:path";
import { CallFailed } from "../base/errors";
import type { Task } from "../engine/scoring/task";
import { exportCommit } from "../git/export";
import { listFiles } from "../git/files";
import { git } from "../git/git";
import { briefly } from "../agents/output";
import { clearPath, copyPaths, putFile } from "./copies";
import type { Exit } from "./process";

export interface Workspace {
  root: string;
  /** What the agent must not see, from the root: task files and state. */
  hidden: string[];
  /** Today's instruction files, which also go into a copy of an old commit. */
  instructions: string[];
}

export interface Template {
  folder: string;
  /** Folders of installed packages to copy from the workspace, for a task with no `setup`. */
  dependencies: string[];
}

export interface TemplateTools {
  newFolder(): string;
  shell(command: string, cwd: string): Promise<Exit>;
}

/** The user's hooks, signing and identity have no business in a throwaway repository. */
const PLAIN_GIT = { GIT_CONFIG_GLOBAL: process.platform === "win32" ? "NUL" : "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export const plainGit = (cwd: string, ...args: string[]): Promise<string> =>
  git(cwd, ["-c", "user.name=ACE Playbook", "-c", "user.email=ace-playbook@localhost", "-c", "gc.auto=0", ...args], {
    env: PLAIN_GIT,
  });

export async function makeTemplate(
  { root, hidden, instructions }: Workspace,
  { base, setup }: Task,
  tools: TemplateTools,
): Promise<Template> {
  const folder = tools.newFolder();
  await mkdir(folder);
  const isHidden = (path: string): boolean => hidden.some((name) => `${path}/`.startsWith(`${name}/`));
  const files = await listFiles(root);
  if (base) {
    const exported = tools.newFolder();
    await exportCommit(root, base, exported);
    await copyPaths(exported, folder, ["."]);
    await rm(exported, { recursive: true });
  } else
    await copyPaths(
      root,
      folder,
      files.filter((path) => !isHidden(path) && !path.split("/").includes("node_modules")),
    );
  for (const path of [...hidden, ...instructions]) await clearPath(folder, path);
  await copyPaths(root, folder, [...new Set(instructions)]);
  // A submodule's .git leads to the user's repository.
  for (const path of await readdir(folder, { recursive: true }))
    if (/(?:^|[\\/])\.git$/.test(path)) await clearPath(folder, path);

  // A history of one commit: Codex needs a repository, and there is nothing in it to peek at.
  await plainGit(folder, "init", "--quiet", "--template=");
  await putFile(folder, ".git/info/exclude", "node_modules/\n");
  await plainGit(folder, "add", "--all");
  await plainGit(folder, "commit", "--quiet", "--allow-empty", "--message", "Start");

  if (!setup)
    return {
      folder,
      dependencies: files
        .filter((path) => posix.basename(path) === "package.json")
        .map((path) => posix.join(posix.dirname(path), "node_modules")),
    };
  const { code, stdout, stderr, timedOut } = await tools.shell(setup, folder);
  if (code !== 0)
    throw new CallFailed(
      `The setup command ${timedOut ? "timed out" : `exited with ${code}`}: ${briefly(stderr || stdout)}`,
      { permanent: true },
    );
  return { folder, dependencies: [] };
}

export async function copyTemplate({ folder, dependencies }: Template, root: string, copy: string): Promise<void> {
  // A link that setup made, such as a virtual environment's to its interpreter, is the user's own doing.
  await copyPaths(folder, copy, ["."], true);
  for (const path of dependencies) await clearPath(copy, path);
  await copyPaths(root, copy, dependencies);
}

/** Puts the protected files back as they were, or as `protectFrom` has them. */
export async function restoreProtected(
  { protect = [], protectFrom }: Task,
  template: Template,
  root: string,
  copy: string,
): Promise<void> {
  if (protect.length === 0) return;
  for (const path of protect) await clearPath(copy, path);
  const exported = `${copy}-protected`;
  if (protectFrom) await exportCommit(root, protectFrom, exported, protect);
  await copyPaths(protectFrom ? exported : template.folder, copy, protect);
  await rm(exported, { recursive: true, force: true });
  await rm(`${exported}.index`, { force: true });
}
