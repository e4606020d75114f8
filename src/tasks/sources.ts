// Which files make up a set of tasks.
import { readdir } from "node:fs/promises";
import { basename, dirname, join, parse } from "node:path";

export const TASK_EXTENSIONS = ["jsonl", "ndjson", "json", "csv", "tsv", "yaml", "yml"];

/** Either one file to be split, or a file for each split. */
export type TaskSource = Partial<Record<"tasks" | "train" | "dev" | "test", string>>;

export const isTaskFile = (path: string): boolean => TASK_EXTENSIONS.includes(parse(path).ext.slice(1).toLowerCase());

export const filesOf = ({ tasks, train, dev, test }: TaskSource): string[] =>
  [tasks, train, dev, test].filter((path) => path !== undefined);

/** The file to score on: the one least likely to have been learned from. */
export const fileToScore = ({ test, tasks, dev, train }: TaskSource): string | undefined =>
  test ?? tasks ?? dev ?? train;

const SPLIT_IN_NAME = /(?<![a-z])(?:(train)|(dev|val|valid|validation)|(test))(?![a-z])/i;
/** Even alone, `math_test.csv` is never learned from, unlike `fix-test-runs.csv`. */
const HELD_OUT_NAME = /(?<![a-z])(?:dev|val|valid|validation|test)$/i;

/** `math_train.csv` goes with `math_dev.csv` and `math_test.csv`. Any other file stands alone. */
export function groupIntoSources(paths: string[]): TaskSource[] {
  const sets = new Map<string, TaskSource>();
  const sources: TaskSource[] = [];
  for (const path of paths) {
    const match = SPLIT_IN_NAME.exec(basename(path));
    if (!match) {
      sources.push({ tasks: path });
      continue;
    }
    const name = join(dirname(path), basename(path).replace(SPLIT_IN_NAME, "*"));
    sets.set(name, { ...sets.get(name), [match[1] ? "train" : match[2] ? "dev" : "test"]: path });
  }
  const standsAlone = (set: TaskSource): boolean =>
    filesOf(set).length === 1 && !HELD_OUT_NAME.test(parse(filesOf(set)[0]!).name);
  return [...[...sets.values()].map((set) => (standsAlone(set) ? { tasks: filesOf(set)[0] } : set)), ...sources];
}

async function taskFilesIn(folder: string, recursive: boolean): Promise<string[]> {
  const names = await readdir(folder, { recursive }).catch(() => []);
  return names
    .filter(isTaskFile)
    .sort()
    .map((name) => join(folder, name));
}

/** Everything under `.ace/tasks`, and a train file at the top of the workspace with its siblings. */
export async function findTaskSources(root: string): Promise<TaskSource[]> {
  const [kept, top] = await Promise.all([taskFilesIn(join(root, ".ace", "tasks"), true), taskFilesIn(root, false)]);
  const plainlyTasks = top.filter((path) => /^(?:tasks|train|dev|test)\.(?:jsonl|csv)$/i.test(basename(path)));
  return [...groupIntoSources(kept), ...groupIntoSources(plainlyTasks)];
}

/** The set that a picked file belongs to. */
export async function sourceAround(path: string): Promise<TaskSource> {
  const sources = groupIntoSources(await taskFilesIn(dirname(path), false));
  return sources.find((source) => source.train && filesOf(source).includes(path)) ?? { tasks: path };
}

export const MINED_TASKS = ".ace/tasks/git-history.yaml";
