// Whether two repositories on this machine are one project.
import { readFile } from "node:fs/promises";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { memoised } from "../base/recent";
import { git } from "./git";
import type { Repository } from "./worktrees";

const REMOTE = /^\s*\[remote "([^"]*)"\][^[]*?^\s*url\s*=\s*"?([^"\r\n]+)/gm;

/** Equal for one repository's addresses over SSH and HTTPS. A path stays a path. */
export function addressOf(url: string, base = ""): string {
  const address = url
    .trim()
    .replace(/^file:\/\//, "")
    .replace(/[/\\]?(?:\.git)?[/\\]?$/, "");
  if (isAbsolute(address) || address.startsWith(".")) return resolve(base, address);
  return address.replace(/^(?:\w+:\/\/)?(?:[^@/]*@)?([^:/]+)(?::\d+(?=\/))?[:/]+/, "$1/").toLowerCase();
}

export interface Addresses {
  /** Its own folder, and its `origin`. */
  own: string[];
  /** With its other remotes. */
  all: string[];
}

/** Read from git's own file, since this is asked of every project that an agent has worked in. */
export async function addressesOf({ common }: Repository): Promise<Addresses> {
  const config = await readFile(resolve(common, "config"), "utf8").catch(() => "");
  const remotes = [...config.matchAll(REMOTE)].map(([, name, url]) => ({
    name,
    url: addressOf(url!, dirname(common)),
  }));
  const own = [addressOf(common), ...remotes.filter(({ name }) => name === "origin").map(({ url }) => url)];
  return { own, all: [...own, ...remotes.map(({ url }) => url)] };
}

/** Kept for the life of the process, since it walks the whole history. */
const firstCommitIn = memoised((top) =>
  git(top, ["rev-list", "--max-parents=0", "--first-parent", "HEAD"]).catch(() => ""),
);

/** Two projects that only share an upstream or a first commit may just have come from one template. */
export async function areClones(ours: Repository, theirs: Repository): Promise<boolean> {
  const [a, b] = await Promise.all([addressesOf(ours), addressesOf(theirs)]);
  if (a.own.some((address) => b.all.includes(address)) || b.own.some((address) => a.all.includes(address))) return true;
  // A fork, or a repository that has moved, keeps its name and its history.
  if (!a.own.some((address) => b.own.some((other) => basename(other) === basename(address)))) return false;
  const first = await firstCommitIn(ours.top);
  return first !== "" && first === (await firstCommitIn(theirs.top));
}
