// What the user can decide about proposals and bullets.
import { randomUUID } from "node:crypto";
import { unsafeReason } from "../engine/admission";
import { UserError } from "../engine/errors";
import type { Vote } from "../engine/ports";
import { sameTextKey, toInertText } from "../playbook/content";
import { renumberDuplicates } from "../playbook/edit";
import { resolveSection, sectionPrefix } from "../playbook/sections";
import { formatId } from "../playbook/syntax";
import type { PlacedBullet } from "../playbook/types";
import { bulletKey, idInKey } from "../store/ledger-state";
import type { Project } from "./project";
import { isInAcceptAll, keyOf, nextNumber, type PendingProposal, type Review } from "./review";
import { writePlaybook } from "./write";

const now = (): string => new Date().toISOString();

export interface Acceptance {
  /** A proposal's key or id. */
  proposal: string;
  /** The user's edit. */
  content?: string;
}

export function findPending({ pending }: Review, name: string): PendingProposal {
  const proposal =
    pending.find(({ key, id }) => key === name || id === name) ?? pending.find(({ key }) => idInKey(key) === name);
  if (!proposal) throw new UserError(`${name.split("/")[0]} is not a pending proposal.`);
  return proposal;
}

function findBullet({ playbook, state }: Review, key: string): PlacedBullet {
  const bullet = playbook.bullets.find((bullet) => bullet.id === idInKey(key) && bulletKey(bullet) === key);
  if (!bullet) throw new UserError(`${idInKey(state.aliases.get(key) ?? key)} has changed or left the playbook.`);
  return bullet;
}

/** State can come from a clone, so even a stored proposal is made safe again on its way into the file. */
export function readyToWrite(
  proposal: PendingProposal,
  { playbook }: Review,
  edited = proposal.content,
): PendingProposal {
  const content = toInertText(edited);
  const unsafe = unsafeReason(content);
  if (unsafe) throw new UserError(`${proposal.id} cannot be accepted. ${unsafe}`);
  return {
    ...proposal,
    content,
    section: resolveSection(
      proposal.section,
      playbook.sections.map(({ title }) => title),
    ),
  };
}

/** Gives the ids under which the proposals entered the file. With none named, it accepts all that Accept All covers. */
export async function accept(project: Project, chosen: Acceptance[] | "all", force = false): Promise<string[]> {
  let accepted: PendingProposal[] = [];
  await writePlaybook(
    project,
    (review) => {
      const named: Acceptance[] =
        chosen === "all" ? review.pending.filter(isInAcceptAll).map(({ key }) => ({ proposal: key })) : chosen;
      const ready = named.map(({ proposal, content }) => readyToWrite(findPending(review, proposal), review, content));
      accepted = [...new Map(ready.map((proposal) => [proposal.key, proposal])).values()];
      return { accept: accepted };
    },
    force,
  );
  return accepted.map(({ id }) => id);
}

export function reject(project: Project, names: string[], reason: string): Promise<void> {
  return project.transact(async ({ append, snapshot }) => {
    const review = await snapshot();
    await append(
      names.map((name) => ({ type: "rejected", key: findPending(review, name).key, reason: reason.trim(), at: now() })),
    );
  });
}

/** Makes a rejection a pending proposal again. */
export function restore(project: Project, key: string): Promise<void> {
  return project.transact(async ({ state, append, snapshot }) => {
    const rejection = state.rejections.get(key);
    if (!rejection?.restorable) throw new UserError("This rejection cannot be restored.");
    const review = await snapshot();
    const { section, content, evidence, run, byUser } = rejection;
    const twin = [...review.playbook.bullets, ...review.pending].find(
      (other) => sameTextKey(other.content) === sameTextKey(content),
    );
    if (twin) throw new UserError(`${twin.id} already says this.`);
    if (byUser) return append([{ type: "restored", key }]);
    const id = formatId(sectionPrefix(section), nextNumber(review));
    await append([
      { type: "restored", key },
      { type: "proposed", key: bulletKey({ id, content }), id, section, content, evidence, run, at: now() },
    ]);
  });
}

/** The user's own vote on the bullet with this `bulletKey`. Each one counts. */
export function castVote(project: Project, key: string, tag: Vote["tag"]): Promise<void> {
  return project.transact(async ({ state, append, snapshot }) => {
    const bullet = keyOf(findBullet(await snapshot(), key), state);
    await append([{ type: "voted", bullet, source: `user/${randomUUID()}`, label: "You", tag, at: now() }]);
  });
}

export const saveCounts = (project: Project): Promise<boolean> => writePlaybook(project, () => ({}));

export const removeBullets = (project: Project, keys: string[]): Promise<boolean> =>
  writePlaybook(project, (review) => ({ remove: keys.map((key) => findBullet(review, key)) }));

export const fixDuplicateIds = (project: Project): Promise<boolean> =>
  writePlaybook(project, (review) => renumberDuplicates(review.playbook, nextNumber(review)));
