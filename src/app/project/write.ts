// The one way in which the instruction file changes.
import { randomUUID } from "node:crypto";
import { inBackground } from "../../base/background";
import { UserError } from "../../base/errors";
import { applyEdits } from "../../playbook/edit";
import { byteLength } from "../../playbook/measure";
import { parsePlaybook } from "../../playbook/parse";
import { formatId, idNumber, idPrefix } from "../../playbook/syntax";
import { grouped } from "../../protocol/format";
import { bulletKey } from "../../playbook/keys";
import type { LedgerRecord } from "../../store/records";
import { editsOf, removalsOf, rewritesOf, type Write } from "./change";
import type { Project, Snapshot } from "./project";
import { countsOf, fingerprint, headOf, keyOf, nextNumber, type ProjectState } from "./state";
import { keepVersions } from "../history/versions";

const MAX_TRIES = 3;

/** The write may do harm, as the message says. Ask the user, then write with `force`. */
export class NeedsConsent extends UserError {}

/** Gives a new id to each pending proposal whose id the file has taken meanwhile, and reserves the file's ids. */
export function resolveIdClashes(state: ProjectState): LedgerRecord[] {
  const { playbook, pending, ledger } = state;
  const taken = new Set(pending.length > 0 ? playbook.bullets.map(({ id }) => id) : []);
  const clashing = pending.filter(({ id }) => taken.has(id));
  return [
    ...(playbook.nextNumber > ledger.nextNumber ? [{ type: "ids", next: playbook.nextNumber } as const] : []),
    ...clashing.map(
      ({ key, id }, index) =>
        ({ type: "renumbered", key, id: formatId(idPrefix(id), nextNumber(state) + index) }) as const,
    ),
  ];
}

/** Every write also saves the votes that are waiting. Gives false if there was nothing to write. */
export function writePlaybook(project: Project, plan: (state: Snapshot) => Write, force = false): Promise<boolean> {
  return project.transact(async ({ append, readState }) => {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      await append(resolveIdClashes(await readState()));
      const before = await readState();
      const write = plan(before);
      const edits = editsOf(before, write);
      if (edits.length === 0) return false;
      const text = applyEdits(before.playbook.text, edits);
      if (!force && write.accept?.length) assertWithinFileLimit(project, text);

      // Recorded first: after a crash, the file's fingerprint tells whether the write happened.
      const id = randomUUID();
      const after = project.stateOf(text, before.ledger).playbook;
      await append(recordsOf(id, write, before, fingerprint(after)));
      const keeping = inBackground(keepVersions(project.root, [before.playbook, after]));
      const isWritten = await project.documents.edit(project.file.path, before.playbook.text, edits);
      if (isWritten) await append([{ type: "head", write: id }]);
      await keeping;
      if (isWritten) return true;
    }
    throw new UserError(`${project.file.name} keeps changing, so nothing was written. Try again.`);
  });
}

function assertWithinFileLimit(project: Project, text: string): void {
  const { maxFileBytes = Infinity } = project.limits();
  const bytes = byteLength(text);
  if (bytes <= maxFileBytes) return;
  throw new NeedsConsent(
    `${project.file.name} would be ${grouped(bytes)} bytes. Codex reads only the first ${grouped(maxFileBytes)}, so it would miss the end of the file.`,
  );
}

function recordsOf(id: string, write: Write, before: Snapshot, after: string): LedgerRecord[] {
  const { accept = [], rename = [], summary } = write;
  const { ledger, document, playbook, head } = before;
  const onDisk = document.saved === document.text ? playbook : parsePlaybook(document.saved);
  const aliases = [
    ...accept.map((proposal) => ({ bullet: bulletKey(proposal), key: proposal.key })),
    ...rename.map(({ bullet, id }) => ({ bullet: bulletKey({ ...bullet, id }), key: keyOf(bullet, ledger) })),
    ...rewritesOf(write).map(({ bullet, content }) => ({
      bullet: bulletKey({ ...bullet, content }),
      key: keyOf(bullet, ledger),
    })),
  ];
  return [
    { type: "version", fingerprint: fingerprint(onDisk), write: headOf(onDisk, ledger) },
    { type: "version", fingerprint: fingerprint(playbook), write: head },
    {
      type: "wrote",
      id,
      parent: head,
      accepted: accept.map(({ key }) => key),
      aliases: aliases.filter(({ bullet, key }) => bullet !== key),
      votes: [...before.unsaved.values(), ...accept].flatMap(({ ids }) => ids),
      summary,
      before: fingerprint(playbook),
      after,
      removed: removalsOf(write).map(({ bullet, reason, into }) => {
        const { id, section, content } = bullet;
        const { helpful, harmful } = countsOf(bullet, before);
        return {
          key: keyOf(bullet, ledger),
          id,
          section,
          content,
          helpful,
          harmful,
          reason,
          into: into && keyOf(into, ledger),
        };
      }),
      at: new Date().toISOString(),
    },
    { type: "version", fingerprint: after, write: id },
    ...rename.map(({ id }) => ({ type: "ids", next: idNumber(id) + 1 }) as const),
  ];
}

/** Remembers an undo or a checkout, so that it still counts after the playbook is next edited by hand. */
export async function noteHead(project: Project, { head, ledger }: ProjectState): Promise<void> {
  if (head === ledger.head) return;
  await project.transact(async ({ append, readState }) => append([{ type: "head", write: (await readState()).head }]));
}
