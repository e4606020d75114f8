// A workspace's harness on disk.
import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";
import { componentOf, placesOf, PLAYBOOK_PATH, type Layout } from "../../engine/harness/components";
import type { Bounds } from "../../engine/harness/edits";
import { assertNoLinks } from "../../store/state-folder";
import { readText } from "../../base/text-file";
import type { Project } from "../project/project";

export const layoutOf = ({ file, isForCodingAgent }: Project): Layout => ({
  instructionFile: file.name,
  isForCodingAgent,
});

const isBehindLink = (root: string, path: string): Promise<boolean> =>
  assertNoLinks(root, join(root, path)).then(
    () => false,
    () => true,
  );

/** The paths of the component files that exist. Links are left out. */
export async function componentPaths(project: Project): Promise<string[]> {
  const layout = layoutOf(project);
  const found: string[] = [];
  for (const place of Object.keys(placesOf(layout)).filter((place) => place !== PLAYBOOK_PATH)) {
    const inside = place.endsWith("/")
      ? await readdir(join(project.root, place), { recursive: true }).catch(() => [])
      : [""];
    for (const path of inside.map((name) => place + name.replaceAll("\\", "/")).sort()) {
      const isFile =
        componentOf(path, layout) && (await lstat(join(project.root, path)).catch(() => undefined))?.isFile();
      if (isFile && !(await isBehindLink(project.root, path))) found.push(path);
    }
  }
  return found;
}

/** `offLimits` are the task files and what checks rely on. `inspect` must see a path before `forbids` can vouch for it. */
export async function boundsOf(
  project: Project,
  offLimits: string[],
  commands: string[],
): Promise<{ bounds: Bounds; inspect(paths: string[]): Promise<void> }> {
  const { root, file } = project;
  const original: Record<string, string> = {};
  for (const path of await componentPaths(project))
    await readText(join(root, path), 1).then(
      (text) => (original[path] = text),
      () => undefined,
    );
  original[file.name] = (await project.readState()).playbook.text;
  const onDisk = new Map<string, string | undefined>([[PLAYBOOK_PATH, undefined]]);

  async function inspect(paths: string[]): Promise<void> {
    for (const path of paths.filter((path) => !onDisk.has(path) && componentOf(path, layoutOf(project)))) {
      const exists = await lstat(join(root, path)).then(
        () => true,
        (error: NodeJS.ErrnoException) => error.code !== "ENOENT",
      );
      onDisk.set(
        path,
        (await isBehindLink(root, path))
          ? "lies behind a symbolic link"
          : exists && !(path in original)
            ? "is not a text file that can be edited"
            : undefined,
      );
    }
  }
  function forbids(path: string): string | undefined {
    const isTasks = offLimits.some((name) => `${path}/`.toLowerCase().startsWith(`${name}/`.toLowerCase()));
    const isChecks =
      path !== file.name &&
      path !== PLAYBOOK_PATH &&
      path in original &&
      commands.some((command) => command.includes(path));
    return isTasks || isChecks
      ? "belongs to the tasks or their checks"
      : onDisk.has(path)
        ? onDisk.get(path)
        : "was not looked at";
  }
  return { bounds: { ...layoutOf(project), original, forbids }, inspect };
}
