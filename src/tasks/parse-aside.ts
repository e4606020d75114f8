import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf, UserError } from "../base/errors";
import type { Task } from "../engine/scoring/task";
import { parseTasks } from "./parse";

/** About as much as is parsed in the time that a thread takes to start. */
const MAX_CHARS_IN_PLACE = { yaml: 20_000, others: 200_000 };

/** As `parseTasks`, but a long file does not hold up the editor. */
export async function parseTasksAside(text: string, path: string): Promise<Task[]> {
  if (text.length <= MAX_CHARS_IN_PLACE[/\.ya?ml$/i.test(path) ? "yaml" : "others"]) return parseTasks(text, path);
  try {
    const [tasks] = (await once(
      new Worker(join(__dirname, "task-parser.js"), { workerData: { text, path } }),
      "message",
    )) as [Task[]];
    return tasks;
  } catch (error) {
    // An error loses its class on the way.
    throw new UserError(messageOf(error));
  }
}
