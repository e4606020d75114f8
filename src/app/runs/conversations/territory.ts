// Which folders are this workspace's: itself, its worktrees, its clones, and those of them that are gone.
import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { isInside } from "../../../base/paths";
import { memoised } from "../../../base/recent";
import { addressesOf, addressOf, areClones } from "../../../git/clones";
import { exists } from "../../../git/files";
import { holdsCommit, knownBranches } from "../../../git/traces";
import { repositoryAt, workspaceRoots } from "../../../git/worktrees";
import type { Territory } from "../../../transcripts/scan";
import type { Whereabouts } from "../../../transcripts/steps";

const COMMON_BRANCH =
  /^(?:main|master|trunk|dev|develop|development|next|staging|production|release|test|fix|hotfix|wip|docs|refactor|cleanup|HEAD)$/;
/** Most projects have these. */
const COMMON_FILE = /^(?:\.[^/\\]*|[^/\\]*\.(?:md|txt|json|toml|ya?ml|lock|mod|sum)|makefile|dockerfile)$/i;
const PATHS_TRIED = 20;
const PATHS_THAT_TELL = 3;

const inWords = (name: string): string => ` ${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;

/** Follows links as far as the path exists. */
async function realOrNearly(path: string): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  return real ?? (dirname(path) === path ? path : join(await realOrNearly(dirname(path)), basename(path)));
}

export async function territoryOf(root: string): Promise<Territory> {
  const [roots, ours] = [await workspaceRoots(root), repositoryAt(root)];
  const subfolder = ours ? relative(ours.top, root) : "";
  const isClone = memoised(async (top) => ours !== undefined && areClones(ours, repositoryAt(top)!));
  const branches = memoised(knownBranches);

  const checkoutOf = memoised(async (folder): ReturnType<Territory["checkoutOf"]> => {
    if (!isAbsolute(folder)) return "elsewhere";
    const real = await realOrNearly(folder);
    const known = roots.find((checkout) => isInside(checkout, real));
    if (known) return { checkout: known };
    const top = repositoryAt(real)?.top;
    if (top && (await isClone(top)))
      return isInside(join(top, subfolder), real) ? { checkout: join(top, subfolder) } : "elsewhere";
    // A repository above ours too, as one of dotfiles is, says nothing.
    const isAnothers = top !== undefined && !isInside(top, root);
    return ours && !isAnothers && !(await exists(real)) ? "gone" : "elsewhere";
  });

  /** Undefined where the agent opened too few files to tell. */
  async function hasTheirFiles(cwd: string, paths: Set<string>): Promise<boolean | undefined> {
    const names = [...paths]
      .filter((path) => isInside(cwd, path) && !COMMON_FILE.test(relative(cwd, path)))
      .slice(0, PATHS_TRIED);
    const found = await Promise.all(names.map((path) => exists(root, relative(cwd, path))));
    return names.length < PATHS_THAT_TELL ? undefined : found.filter(Boolean).length > names.length / 2;
  }

  /** A remote or a commit is proof. A branch or a name could be another project's too, so the files must agree. */
  async function wasOurs(cwd: string, { remote, commits, paths, branches: theirs }: Whereabouts): Promise<boolean> {
    if (!ours || !join(cwd, "/").includes(join("/", subfolder, "/"))) return false;
    if (remote && (await addressesOf(ours)).all.includes(addressOf(remote))) return true;
    const hasOurName = (path: string): boolean => inWords(path).includes(inWords(basename(ours.top)));
    if (remote && !hasOurName(basename(remote))) return false;
    if (await holdsCommit(root, [...commits])) return true;
    const hasFiles = await hasTheirFiles(cwd, paths);
    const telling = [...theirs].filter((branch) => !COMMON_BRANCH.test(branch));
    if (hasFiles === false || remote) return false;
    if (hasFiles && hasOurName(cwd)) return true;
    const known = telling.length > 0 ? await branches(root) : undefined;
    return telling.some((branch) => known?.has(branch));
  }

  async function recognise(whereabouts: Whereabouts): Promise<string | undefined> {
    const { cwd, paths } = whereabouts;
    if (cwd) return (await wasOurs(cwd, whereabouts)) ? cwd : undefined;
    // With no folder on record, the transcript is of the project where most of its files are.
    const places = await Promise.all([...paths].slice(0, PATHS_TRIED).map((path) => checkoutOf(dirname(path))));
    const inOurs = places.filter((place) => typeof place === "object");
    return inOurs.length > places.length / 2 ? inOurs[0]!.checkout : undefined;
  }

  return { checkoutOf, recognise };
}
