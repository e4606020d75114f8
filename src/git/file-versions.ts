// The versions of a file in git's history.
import { git } from "./git";

/** One commit's change to the file. */
export interface FileChange {
  commit: string;
  /** Blob ids. A file that is not there has zeros. */
  before: string;
  after: string;
  /** Every version that it leaves under one of the names. */
  results: string[];
  /** What else the commit changed. */
  otherPaths: string[];
}

const RAW_LINE = /^:\d+ \d+ (\w+) (\w+) \w+\t(.*)$/gm;

export const isAbsent = (blob: string): boolean => /^0+$/.test(blob);

/** Newest first. `names` are the paths from `cwd` that the file has had, and `options` choose the commits. */
export async function changesTo(cwd: string, names: string[], options: string[]): Promise<FileChange[]> {
  const format = ["--format=%x00%H", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--relative"];
  const paths = names.map((name) => `:(literal)${name}`);
  const log = await git(cwd, ["log", ...format, "--full-history", ...options, "--", ...paths]);
  return log.split("\0").flatMap((entry) => {
    const files = [...entry.matchAll(RAW_LINE)].map(([, before, after, path]) => ({
      before: before!,
      after: after!,
      path: path!,
    }));
    const ours = files.filter(({ path }) => names.includes(path));
    // A rename is one file that goes and another that comes.
    const blobOn = (side: "before" | "after"): string => (ours.find((file) => !isAbsent(file[side])) ?? ours[0]!)[side];
    const otherPaths = files.flatMap(({ path }) => (names.includes(path) ? [] : path));
    const results = ours.map(({ after }) => after).filter((blob) => !isAbsent(blob));
    const commit = entry.slice(0, entry.indexOf("\n"));
    return ours.length > 0 ? [{ commit, before: blobOn("before"), after: blobOn("after"), results, otherPaths }] : [];
  });
}

/** By blob id, in one process. */
export async function readBlobs(cwd: string, blobs: string[]): Promise<Map<string, string>> {
  const wanted = [...new Set(blobs)].filter((blob) => !isAbsent(blob));
  if (wanted.length === 0) return new Map();
  const output = await git(cwd, ["cat-file", "--batch=\u0001blob %(objectname)"], { input: `${wanted.join("\n")}\n` });
  const entries = output.split("\u0001blob ").slice(1);
  return new Map(
    entries.map((entry) => [entry.slice(0, entry.indexOf("\n")), entry.slice(entry.indexOf("\n") + 1, -1)]),
  );
}
