// The one way in which ACE changes the user's files.
import { inBackground } from "../../base/background";
import { UserError } from "../../base/errors";
import { applyEdits } from "../../playbook/edit";
import { parsePlaybook } from "../../playbook/parse";
import { formatBullet } from "../../playbook/syntax";
import type { Playbook, TextEdit } from "../../playbook/types";
import type { Write } from "../../store/ledger-state";
import type { LedgerRecord } from "../../store/records";
import { keepVersions } from "../history/versions";
import { editsOf, type Change } from "./change";
import type { FileWrite } from "./file-changes";
import { assertOnlyAsPlanned, assertWithinLimit, withSafeTexts } from "./guards";
import { fingerprint } from "./held-writes";
import type { Project, StateOnDisk } from "./project";
import type { ProjectState } from "./state";
import { findingsOf, recordsOf, resolveIdClashes } from "./write-record";

const MAX_TRIES = 3;

/** The instruction file as a change to its playbook would leave it. */
export const textAfter = (state: ProjectState, change: Change): string =>
  applyEdits(state.playbook.text, editsOf(state, withSafeTexts(change, state.playbook, true)));

const bulletLines = (text: string): string => parsePlaybook(text).bullets.map(formatBullet).sort().join("\n");

/** The edits to the instruction file, and the writes to all files. Only rare changes load the code for the latter. */
async function planWrites(
  project: Project,
  state: ProjectState,
  change: Change,
): Promise<{ edits: TextEdit[]; files: FileWrite[] }> {
  const { text } = state.playbook;
  const edits = editsOf(state, change);
  if (!change.files?.length && change.preferredText === undefined) return { edits, files: [] };
  const [{ planFileWrites }, { editsBetween }] = await Promise.all([
    import("./file-changes"),
    import("../../playbook/patch"),
  ]);
  const [edited, { preferredText }] = [applyEdits(text, edits), change];
  const result =
    preferredText !== undefined && bulletLines(preferredText) === bulletLines(edited) ? preferredText : edited;
  const files = await planFileWrites(project, change.files ?? [], result);
  return { edits: editsBetween(text, files.find(({ path }) => path === project.file.name)?.result ?? result), files };
}

/** Both texts that the file may go back to: the one in the editor, and the one on disk. */
function versionsBefore(project: Project, { document, ledger, playbook, head }: StateOnDisk): LedgerRecord[] {
  const saved = document.saved === document.text ? undefined : project.stateOf(document.saved, ledger);
  return [...(saved ? [saved] : []), { playbook, head }].map((state) => versionRecord(state.playbook, state.head));
}

const versionRecord = (playbook: Playbook, write: string | null): LedgerRecord => ({
  type: "version",
  fingerprint: fingerprint(playbook),
  write,
});

const headRecord = ({ surroundings }: ProjectState, write: string | null): LedgerRecord => ({
  type: "head",
  write,
  worktree: surroundings.worktree,
});

/**
 * Checks a change, records it and writes it, with the votes that are waiting. `plan` is asked under the lock, and again
 * if the file changes meanwhile. Gives false if there was nothing to write.
 */
export function commit(
  project: Project,
  plan: (state: ProjectState) => Change | Promise<Change>,
  force = false,
): Promise<boolean> {
  const { root, file, documents } = project;
  return project.transact(async ({ append, readState }) => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      await append(resolveIdClashes(await readState()));
      const state = await readState();
      const before = state.playbook;
      const change = withSafeTexts(await plan(state), before, force);
      const { edits, files } = await planWrites(project, state, change);
      if (edits.length + files.length === 0) return false;
      const after = project.parse(applyEdits(before.text, edits));
      assertOnlyAsPlanned(before, after, change);
      if (!force) assertWithinLimit(file.name, before.text, after.text, change, project.limits().maxFileBytes);

      // Recorded first: after a crash, the file's fingerprint tells whether the write happened.
      const records = recordsOf(
        state,
        change,
        after,
        files.map(({ stored }) => stored),
      );
      const { id } = records.at(-1) as Write;
      const result = versionRecord(after, id);
      const showsInPlaybook = fingerprint(after) !== fingerprint(before);
      await append([
        ...findingsOf(state),
        ...versionsBefore(project, state),
        ...records,
        ...(showsInPlaybook ? [result] : []),
      ]);
      const keeping = inBackground(keepVersions(root, [before, after]));
      const others = files.filter(({ path }) => path !== file.name);
      if (others.length > 0) await (await import("./file-changes")).writeFiles(project, others);
      const isWritten = edits.length === 0 || (await documents.edit(file.path, before.text, edits));
      if (isWritten) await append([result, headRecord(state, id)]);
      await keeping;
      if (isWritten) return true;
    }
    throw new UserError(`${file.name} keeps changing, so nothing was written. Try again.`);
  });
}

/**
 * Remembers an undo or a checkout, so that it still counts after later edits. Typing is neither, even where it gives
 * an earlier text, so a file that was `typedOn` a state goes on holding that state's writes.
 */
export async function noteFileChange(project: Project, seen: ProjectState, typedOn?: ProjectState): Promise<void> {
  const earlier = typedOn?.head ?? null;
  const seemsUndone = earlier !== null && !seen.writes.some(({ id }) => id === earlier);
  if (!seemsUndone && seen.head === (seen.ledger.heads.get(seen.surroundings.worktree) ?? null)) return;
  await project.transact(async ({ append, readState }) => {
    const state = await readState();
    await append(
      seemsUndone
        ? [versionRecord(seen.playbook, earlier), headRecord(state, earlier)]
        : [headRecord(state, state.head)],
    );
  });
}
