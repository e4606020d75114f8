// The part of a write that lies outside the playbook: the harness's files, and the user's own text.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "../../base/errors";
import { componentOf, PLAYBOOK_PATH } from "../../engine/harness/components";
import { isShared, withAdditions, withoutAdditions } from "../../engine/harness/shared-files";
import { exists } from "../../git/files";
import { editsBetween, outsidePlaybook, patchLines } from "../../playbook/patch";
import { REDACTED } from "../../secrets/redact";
import { assertNoLinks } from "../../store/state-folder";
import { layoutOf } from "../harness/files";
import type { FileChange } from "./change";
import type { Project } from "./project";

/** A change as it falls on the file today. */
export interface FileWrite {
  path: string;
  current?: string;
  result?: string;
  /** What an undo needs. */
  stored: FileChange;
}

const countOf = (part: string, text = ""): number => text.split(part).length;

function resultOf(
  { path, before, after }: FileChange,
  current: string | undefined,
  isInstructionFile: boolean,
): string | undefined {
  // The texts of a file that also holds the user's settings are only our entries.
  if (isShared(path))
    return after === undefined ? withoutAdditions(path, current, before ?? "") : withAdditions(path, current, after);
  if (!isInstructionFile && (current === before || current === after)) return after;
  const patched =
    current === undefined || before === undefined || after === undefined
      ? undefined
      : patchLines(current, before, after);
  if (patched === undefined) throw new UserError(`${path} has been edited since, so it was left alone.`);
  return patched;
}

/** `instructions` is the instruction file's text, with the same write's changes to its playbook. */
export async function planFileWrites(
  project: Project,
  changes: FileChange[],
  instructions: string,
): Promise<FileWrite[]> {
  const { root, file, documents } = project;
  const writes: FileWrite[] = [];
  for (const change of changes) {
    const { path } = change;
    if (path === PLAYBOOK_PATH || !componentOf(path, layoutOf(project)))
      throw new UserError(`${path} is outside the harness's components.`);
    await assertNoLinks(root, join(root, path));
    const isInstructionFile = path === file.name;
    const current = isInstructionFile
      ? instructions
      : (await exists(root, path))
        ? (await documents.read(join(root, path))).text
        : undefined;
    const result = resultOf(change, current, isInstructionFile);
    if (result === current) continue;
    if (countOf(REDACTED, result) > countOf(REDACTED, current))
      throw new UserError(`What looks like a secret was left out of the stored text of ${path}, so it was left alone.`);
    const storedText = (text?: string): string | undefined => (isInstructionFile ? outsidePlaybook(text!) : text);
    writes.push({
      path,
      current,
      result,
      stored: isShared(path) ? change : { path, before: storedText(current), after: storedText(result) },
    });
  }
  return writes;
}

export async function writeFiles({ root, documents }: Project, writes: FileWrite[]): Promise<void> {
  // A script must be there for as long as the settings name it.
  const order = ({ path, result }: FileWrite): number => (isShared(path) ? 1 : result === undefined ? 2 : 0);
  for (const { path, current, result } of writes.toSorted((a, b) => order(a) - order(b))) {
    const target = join(root, path);
    if (result === undefined) await rm(target);
    else if (current === undefined) {
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, result, { flag: "wx", mode: result.startsWith("#!") ? 0o755 : 0o644 });
    } else if (!(await documents.edit(target, current, editsBetween(current, result))))
      throw new UserError(`${path} changed meanwhile. Try again.`);
  }
}
