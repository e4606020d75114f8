// Which references a workspace no longer has. A false alarm costs more than a miss.
import { readdir, readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Reference } from "../playbook/references";
import { exists, listFiles } from "./files";
import { git, nulSeparated } from "./git";

const BUILD_OUTPUT = /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|tmp|bin|obj|vendor|\.venv|\.git|\.ace)\//;
const MAX_PATHS_LOOKED_UP = 100;

async function scriptsIn(root: string, files: string[]): Promise<Set<string> | undefined> {
  const manifests = files.filter((path) => posix.basename(path) === "package.json");
  const names = new Set<string>();
  for (const path of manifests) {
    const manifest = await readFile(join(root, path), "utf8")
      .then((text) => JSON.parse(text.trim()) as Partial<Record<string, object>>)
      .catch(() => undefined);
    // Yarn and Bun also run a dependency's program by its name.
    for (const field of ["scripts", "dependencies", "devDependencies"])
      for (const name of Object.keys(manifest?.[field] ?? {})) names.add(name);
    const programs = await readdir(join(root, posix.dirname(path), "node_modules", ".bin")).catch(() => []);
    for (const name of programs) names.add(name);
  }
  return manifests.length > 0 ? names : undefined;
}

/** Those of `paths` that git once had. Undefined where there is no history to ask. */
async function onceTracked(root: string, paths: string[]): Promise<Set<string> | undefined> {
  const history = await git(root, ["rev-list", "--max-count=2", "HEAD"]).catch(() => "");
  if (history.trim().split("\n").length < 2) return undefined;
  const log = [
    "log",
    "--format=",
    "--name-only",
    "--relative",
    "--no-renames",
    "-z",
    "--",
    ...paths.slice(0, MAX_PATHS_LOOKED_UP),
  ];
  const touched = nulSeparated(await git(root, log).catch(() => ""));
  return new Set(
    paths.filter((path) => touched.some((file) => (path.endsWith("/") ? file.startsWith(path) : file === path))),
  );
}

/** `folder` is that of the instruction file, from the workspace. */
export async function missingReferences(root: string, folder: string, references: Reference[]): Promise<Set<string>> {
  if (references.length === 0) return new Set();
  const files = await listFiles(root);
  const namesOf = (kind: Reference["kind"]): string[] => [
    ...new Set(references.filter((reference) => reference.kind === kind).map(({ name }) => name)),
  ];
  const scripts = namesOf("script").length > 0 ? await scriptsIn(root, files) : undefined;

  const placesOf = (path: string): string[] => [...new Set([posix.join(folder, path), path])];
  const everyPath = `/${files.join("\n/")}\n`.toLowerCase();
  const absent: string[] = [];
  for (const path of namesOf("path").filter((path) => !BUILD_OUTPUT.test(path))) {
    if ((await Promise.all(placesOf(path).map((path) => exists(root, path)))).includes(true)) continue;
    // Rules often give a path from some package's folder.
    if (!everyPath.includes(`/${path}`.toLowerCase())) absent.push(path);
  }

  const places = absent.flatMap(placesOf);
  const ignored = new Set(
    nulSeparated(
      await git(root, ["check-ignore", "-z", "--stdin"], { input: places.join("\0"), okUpTo: 1 }).catch(() => ""),
    ),
  );
  const tracked = places.length > 0 ? await onceTracked(root, places) : undefined;
  const isAnchored = (path: string): boolean =>
    everyPath.includes(`/${posix.dirname(path)}/`.toLowerCase()) || posix.dirname(path).split("/").length === 1;
  const isGone = (path: string): boolean =>
    placesOf(path).every((place) => !ignored.has(place)) &&
    (tracked ? placesOf(path).some((place) => tracked.has(place)) : !path.endsWith("/") && isAnchored(path));
  return new Set([...absent.filter(isGone), ...namesOf("script").filter((name) => scripts && !scripts.has(name))]);
}
