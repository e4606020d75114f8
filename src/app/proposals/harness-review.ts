// Harness edits as proposals: which are pending, accepting one, and undoing that.
import { access, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { UserError } from "../../base/errors";
import { componentOf } from "../../engine/harness/components";
import { checked, textAfter, type Edit } from "../../engine/harness/edits";
import { comparable } from "../../engine/harness/proposals";
import { isShared, withoutAdditions } from "../../engine/harness/shared-files";
import type { TextEdit } from "../../playbook/types";
import type { LedgerState } from "../../store/ledger-state";
import type { HarnessProposal } from "../../store/records";
import { assertNoLinks } from "../../store/state-folder";
import { isMissing } from "../../base/text-file";
import { restore, retire } from "./decisions";
import { layoutOf } from "../harness/files";
import type { Project } from "../project/project";
import { RETIRED } from "../rules/retired";

export interface FileChange {
  path: string;
  /** Undefined for no file. */
  before?: string;
  after?: string;
}

export type PendingHarness = HarnessProposal & { changes: FileChange[] };

async function readCurrent({ root, documents }: Project, path: string): Promise<string | undefined> {
  const exists = await access(join(root, path)).then(
    () => true,
    (error) => !isMissing(error),
  );
  return exists ? (await documents.read(join(root, path))).text : undefined;
}

const lastEdits = ({ edits }: HarnessProposal): Edit[] => [
  ...new Map(edits.map((edit) => [edit.component, edit])).values(),
];

/** Undefined once a file has changed, whether by acceptance or by hand. State can come from a clone, so the limits apply again. */
async function changesOf(project: Project, proposal: HarnessProposal): Promise<FileChange[] | undefined> {
  const layout = layoutOf(project);
  const changes: FileChange[] = [];
  for (const edit of lastEdits(proposal)) {
    const path = edit.component;
    if (!componentOf(path, layout)) return undefined;
    await assertNoLinks(project.root, join(project.root, path));
    const before = await readCurrent(project, path);
    // A crash can leave some of a proposal's files written.
    if (before === textAfter(edit, before, layout)) continue;
    if (!isShared(path) && comparable(path, before, layout) !== proposal.originals[path]) return undefined;
    changes.push({
      path,
      before,
      after: textAfter(
        checked(edit, { ...layout, original: { [path]: before }, forbids: () => undefined }),
        before,
        layout,
      ),
    });
  }
  return changes.some(({ before, after }) => before !== after) ? changes : undefined;
}

export async function pendingHarness(project: Project, ledger: LedgerState): Promise<PendingHarness[]> {
  const open = [...ledger.harness.values()].filter(
    ({ key, applied, edits }) =>
      !ledger.rejections.has(key) && !(applied && edits.every(({ component }) => isShared(component))),
  );
  const found = await Promise.all(
    open.map(async (proposal) => ({ ...proposal, changes: await changesOf(project, proposal).catch(() => undefined) })),
  );
  return found.filter((proposal): proposal is PendingHarness => proposal.changes !== undefined);
}

/** Whole lines, and never the byte order mark, which an open document does not hold. */
function smallestEdit(before: string, after: string): TextEdit {
  const mark = Number(before.startsWith("\uFEFF") && after.startsWith("\uFEFF"));
  const [old, now] = [before, after].map((text) => text.slice(mark).split(/(?<=\n)/)) as [string[], string[]];
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const start = mark + old.slice(0, head).join("").length;
  const middle = (lines: string[]): string => lines.slice(head, lines.length - tail).join("");
  return { start, end: start + middle(old).length, text: middle(now) };
}

async function writeChanges({ root, documents }: Project, changes: FileChange[]): Promise<void> {
  // A script must be there before the settings that name it.
  for (const { path, before, after } of changes.toSorted(
    (a, b) => Number(isShared(a.path)) - Number(isShared(b.path)),
  )) {
    const target = join(root, path);
    await assertNoLinks(root, target);
    if (before === after) continue;
    if (after === undefined) await rm(target);
    else if (before === undefined) {
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, after, { flag: "wx", mode: after.startsWith("#!") ? 0o755 : 0o644 });
    } else if (!(await documents.edit(target, before, [smallestEdit(before, after)])))
      throw new UserError(`${path} changed meanwhile. Try again.`);
  }
}

export async function acceptHarness(project: Project, key: string): Promise<void> {
  const replaced = await project.transact(async ({ ledger, append }) => {
    const proposal = (await pendingHarness(project, ledger)).find((pending) => pending.key === key);
    if (!proposal) throw new UserError(`${key} is not a pending proposal.`);
    await writeChanges(project, proposal.changes);
    await append([{ type: "harness-applied", key, at: new Date().toISOString() }]);
    return proposal.replaces;
  });
  if (replaced && (await project.readState()).playbook.bullets.some(({ id }) => replaced.startsWith(`${id}/`)))
    await retire(project, replaced, "It was promoted to a hook or a skill.");
}

/** Makes the proposal pending again. It refuses if one of its files has been edited since. */
export async function undoHarness(project: Project, key: string): Promise<void> {
  const layout = layoutOf(project);
  const replaced = await project.transact(async ({ ledger, append }) => {
    const proposal = ledger.harness.get(key);
    if (!proposal?.applied || proposal.edits.some(({ component }) => !componentOf(component, layout)))
      throw new UserError(`${key} has not been accepted.`);
    const changes = lastEdits(proposal).map(async (edit): Promise<FileChange> => {
      const { component: path, content } = edit;
      const [now, original] = [await readCurrent(project, path), proposal.originals[path]];
      if (isShared(path)) return { path, before: now, after: withoutAdditions(path, now, content) };
      if (comparable(path, now, layout) === original) return { path };
      if (comparable(path, now, layout) !== comparable(path, textAfter(edit, now, layout), layout))
        throw new UserError(`${path} has been edited since, so it was left alone.`);
      return {
        path,
        before: now,
        after:
          original === undefined
            ? undefined
            : textAfter({ component: path, change_type: "modify", content: original }, now, layout),
      };
    });
    await writeChanges(project, await Promise.all(changes));
    await append([{ type: "harness-applied", key }]);
    return proposal.replaces;
  });
  const retired =
    replaced &&
    (await project.readState()).writes
      .flatMap(({ removed }) => removed)
      .find(({ id }) => replaced.startsWith(`${id}/`));
  if (retired) await restore(project, RETIRED + retired.key).catch(() => undefined);
}
