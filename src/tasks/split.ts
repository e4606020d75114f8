import { shuffled } from "../engine/from-tasks/schedule";
import type { Settings } from "../engine/settings";
import type { Task, TaskSets } from "../engine/scoring/task";

const HELD_OUT_SHARE = 0.2;

/** 60/20/20 by seed, in the file's order. Online mode has no dev. Only tasks that can be scored are held out. */
export function splitTasks(tasks: Task[], { seed, mode }: Pick<Settings, "seed" | "mode">): TaskSets {
  // Split by key, so that a repeated question cannot land on both sides.
  const unscored = new Set(tasks.filter(({ scorer }) => !scorer).map(({ key }) => key));
  const keys = shuffled(
    [...new Set(tasks.map(({ key }) => key))].filter((key) => !unscored.has(key)),
    seed,
    (key) => key,
  );
  const size = Math.floor(keys.length * HELD_OUT_SHARE);
  const test = new Set(keys.slice(0, size));
  const dev = new Set(mode === "offline" ? keys.slice(size, 2 * size) : []);
  return {
    train: tasks.filter(({ key }) => !test.has(key) && !dev.has(key)),
    dev: tasks.filter(({ key }) => dev.has(key)),
    test: tasks.filter(({ key }) => test.has(key)),
  };
}
