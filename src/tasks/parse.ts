import { basename, extname } from "node:path";
import { UserError } from "../base/errors";
import type { Task } from "../engine/scoring/task";
import { toTask } from "./fields";
import { readRows } from "./rows";
import { isTaskFile } from "./sources";

function withPlace<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${place}: ${error.message}`) : error;
  }
}

/** Tasks that were pasted from a chat come in a code fence. The line numbers stay. */
const unfenced = (text: string): string =>
  /^\s*```/.test(text)
    ? text
        .replace(/```\w*/, "")
        .trimEnd()
        .replace(/```$/, "")
    : text;

/** All of a file's tasks, or an error that names the row at fault. */
export function parseTasks(text: string, path: string): Task[] {
  const name = basename(path);
  if (!isTaskFile(name)) throw new UserError(`${name} is not a task file. Use .jsonl, .json, .csv, .tsv or .yaml.`);
  const rows = withPlace(name, () => readRows(unfenced(text.replace(/^\uFEFF/, "")), extname(name).toLowerCase()));
  if (rows.length === 0) throw new UserError(`${name} holds no tasks.`);
  return rows.map(({ place, values }, index) =>
    withPlace(`${name}, ${place}`, () => toTask(values, `${name} #${index + 1}`)),
  );
}
