// Commits that could become tasks: those that changed both source and tests.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { exists } from "./files";
import { git } from "./git";

const COMMITS_SEARCHED = 1000;
/** A larger commit is rarely one task. */
const MAX_FILES = 12;

const TEST_FILE =
  /(?:^|\/)test_[^/]*\.py$|[._-](?:test|spec)s?\.\w+$|Tests?\.(?:java|cs|kt|swift|php)$|(?:^|\/)test\.\w+$/;
const IN_TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|specs?|testdata|__snapshots__|fixtures?)\//;
const HELPER = /(?:^|\/)(?:fixtures?|testdata|helpers?|support|utils?)[/.]|conftest\.py$|__init__\.py$/;
const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|swift|php|c|cc|cpp|h|hpp|exs?|scala|sh|vue|svelte)$/;

export interface Commit {
  commit: string;
  parent: string;
  /** Tests, with their fixtures and helpers. */
  tests: string[];
  /** Those of them that a test runner can be pointed at. */
  runnable: string[];
  sources: string[];
}

/** Newest first. */
export async function changesWithTests(root: string): Promise<Commit[]> {
  const log = await git(root, [
    "log",
    "--no-merges",
    "--no-renames",
    "--relative",
    "--name-status",
    `--max-count=${COMMITS_SEARCHED}`,
    "--format=%x00%H %P",
  ]);
  return log.split("\0").flatMap((entry) => {
    const [head = "", ...rows] = entry.trim().split(/\n+/);
    const [commit, parent] = head.split(" ");
    const files = rows.map((row) => ({ isDeleted: row.startsWith("D"), path: row.slice(2) }));
    const isTest = ({ path }: { path: string }): boolean => TEST_FILE.test(path) || IN_TEST_FOLDER.test(path);
    const runnable = files.filter(
      (file) =>
        isTest(file) &&
        !file.isDeleted &&
        CODE.test(file.path) &&
        (TEST_FILE.test(file.path) || !HELPER.test(file.path)),
    );
    const sources = files.filter((file) => !isTest(file) && CODE.test(file.path));
    // Names go into a shell command.
    const isPlain = files.every(({ path }) => /^[\w.@][\w./@+-]*$/.test(path));
    if (!commit || !parent || !isPlain || runnable.length === 0 || sources.length === 0 || files.length > MAX_FILES)
      return [];
    const paths = (some: typeof files): string[] => some.map(({ path }) => path);
    return [{ commit, parent, tests: paths(files.filter(isTest)), runnable: paths(runnable), sources: paths(sources) }];
  });
}

export async function describeChange(
  root: string,
  { commit, parent, tests, sources }: Commit,
): Promise<{ message: string; testDiff: string; fixLines: string[] }> {
  const diff = (paths: string[]): Promise<string> =>
    git(root, ["diff", "--no-ext-diff", "--no-textconv", "--no-color", parent, commit, "--", ...paths]);
  const [message, testDiff, fix] = await Promise.all([
    git(root, ["log", "--max-count=1", "--format=%B", commit]),
    diff(tests),
    diff(sources),
  ]);
  return { message, testDiff, fixLines: [...fix.matchAll(/^\+(?!\+\+)(.*)/gm)].map(([, line]) => line!.trim()) };
}

/** `{files}` stands for a commit's test files. */
export async function guessTestCommand(root: string): Promise<string> {
  const manifest = await readFile(join(root, "package.json"), "utf8").catch(() => "");
  if (/"test"\s*:/.test(manifest))
    return (await exists(root, "pnpm-lock.yaml"))
      ? "pnpm test"
      : (await exists(root, "yarn.lock"))
        ? "yarn test"
        : "npm test";
  const byFile = {
    "go.mod": "go test ./...",
    "Cargo.toml": "cargo test",
    "pyproject.toml": "python -m pytest {files}",
    "setup.py": "python -m pytest {files}",
  };
  for (const [name, command] of Object.entries(byFile)) if (await exists(root, name)) return command;
  return "";
}
