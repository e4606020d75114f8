// What the user can decide about proposals and bullets.
import { randomUUID } from "node:crypto";
import { hasGap, unsafeReason } from "../../engine/curation/admission";
import { UserError } from "../../base/errors";
import type { Evidence, Vote } from "../../engine/ports";
import { sameTextKey, toInertText } from "../../playbook/content";
import { applyEdits, renumberDuplicates } from "../../playbook/edit";
import { holdsSecret, holdsToken } from "../../secrets/redact";
import { resolveSection, sectionPrefix } from "../../playbook/sections";
import { formatId } from "../../playbook/syntax";
import type { PlacedBullet } from "../../playbook/types";
import { bulletKey, idInKey } from "../../playbook/keys";
import { plural } from "../../protocol/format";
import { editsOf, type Settlement, type Write } from "../project/change";
import type { Project } from "../project/project";
import { restoreRetired, RETIRED } from "../rules/retired";
import {
  isInAcceptAll,
  keyOf,
  nextNumber,
  type PendingBullet,
  type PendingTidy,
  type ProjectState,
} from "../project/state";
import { NeedsConsent, writePlaybook } from "../project/write";

const now = (): string => new Date().toISOString();

export interface Acceptance {
  /** A proposal's key or id. */
  proposal: string;
  /** The user's edit. */
  content?: string;
  /** In a conflict, the id of the bullet to keep, or `own` for the user's own rule. */
  keep?: string;
}

export function findPending({ pending }: ProjectState, name: string): PendingBullet {
  const proposal =
    pending.find(({ key, id }) => key === name || id === name) ?? pending.find(({ key }) => idInKey(key) === name);
  if (!proposal) throw new UserError(`${name.split("/")[0]} is not a pending proposal.`);
  return proposal;
}

export function findBullet({ playbook }: ProjectState, key: string): PlacedBullet {
  const bullet = playbook.bullets.find(
    (bullet) => bullet.id === key || (bullet.id === idInKey(key) && bulletKey(bullet) === key),
  );
  if (!bullet) throw new UserError(`${key.split("/")[0]} has changed, or is not in the playbook.`);
  return bullet;
}

/** State can come from a clone, so even stored text is made safe again on its way into the file. */
function safeText(name: string, text: string, force: boolean, evidence: Evidence[] = []): string {
  const content = toInertText(text);
  if (hasGap({ content, evidence }))
    throw new UserError(
      `${name} cannot be accepted as it is. What looks like a secret or a personal detail was left out of it, so edit it first.`,
    );
  const unsafe = unsafeReason(content);
  const isGuess = holdsSecret(content) && !holdsToken(content);
  if (unsafe && !isGuess) throw new UserError(`${name} cannot be accepted. ${unsafe}`);
  if (unsafe && !force)
    throw new NeedsConsent(`${name} holds what looks like a secret, and every agent would read it.`);
  return content;
}

function readyToWrite(
  proposal: PendingBullet,
  { playbook }: ProjectState,
  force: boolean,
  edited = proposal.content,
): PendingBullet {
  const section = resolveSection(
    proposal.section,
    playbook.sections.map(({ title }) => title),
    toInertText(proposal.section),
  );
  return { ...proposal, section, content: safeText(proposal.id, edited, force, proposal.evidence) };
}

function settle(item: PendingTidy, { content = item.content, keep }: Acceptance, force: boolean): Settlement {
  const { key, kind, bullets } = item;
  if (kind !== "conflict")
    return { ...item, content: kind === "merge" && content !== undefined ? safeText(key, content, force) : undefined };
  // ACE never changes the user's own text, so against one of their rules there is one choice.
  const options = item.content === undefined ? bullets.map(({ id }) => id) : ["own"];
  if (!keep || !options.includes(keep))
    throw new UserError(`${key} is a conflict. Reject it to keep both, or say which to keep: ${options.join(" or ")}.`);
  const kept = sameTextKey(bullets.find(({ id }) => id === keep)?.content ?? "");
  const reason = `It conflicted with ${keep === "own" ? "your own rule" : keep}.`;
  return { kind: "retire", reason, bullets: bullets.filter(({ content }) => sameTextKey(content) !== kept) };
}

export function acceptance(
  state: ProjectState,
  chosen: Acceptance[] | "all",
  force = false,
): Write & { names: string[] } {
  const all = [...state.pending.filter(isInAcceptAll), ...state.upkeep.filter(({ kind }) => kind !== "conflict")];
  const named: Acceptance[] = chosen === "all" ? all.map(({ key }) => ({ proposal: key })) : chosen;
  const upkeep = new Map(state.upkeep.map((item) => [item.key, item]));
  const pending = new Map(state.pending.map((proposal) => [proposal.key, proposal]));
  const adds = new Map<string, PendingBullet>();
  const settlements = new Map<string, Settlement>();
  for (const choice of named) {
    const item = upkeep.get(choice.proposal);
    if (item) settlements.set(item.key, settle(item, choice, force));
    else {
      const proposal = pending.get(choice.proposal) ?? findPending(state, choice.proposal);
      adds.set(proposal.key, readyToWrite(proposal, state, force, choice.content));
    }
  }
  const names = [...[...adds.values()].map(({ id }) => id), ...settlements.keys()];
  const [only] = settlements.values();
  const single = only
    ? `${only.kind === "merge" ? "Merged" : "Retired"} ${only.bullets.map(({ id }) => id).join(", ")}`
    : `Accepted ${names[0]}`;
  const summary =
    names.length === 0 ? "Saved counts" : names.length === 1 ? single : `Accepted ${plural(names.length, "proposal")}`;
  const settled = new Set([...settlements.values()].flatMap(({ bullets }) => bullets));
  const replaced = [...adds.values()].flatMap(({ id, retires }): Settlement[] =>
    retires && !settled.has(retires) && settled.add(retires)
      ? [{ kind: "retire", bullets: [retires], reason: `${id} took its place.` }]
      : [],
  );
  return { accept: [...adds.values()], settle: [...settlements.values(), ...replaced], names, summary };
}

/** Gives the names of what was accepted; a new bullet's is the id under which it entered the file. */
export async function accept(project: Project, chosen: Acceptance[] | "all", force = false): Promise<string[]> {
  let write: ReturnType<typeof acceptance> | undefined;
  await writePlaybook(project, (state) => (write = acceptance(state, chosen, force)), force);
  return write?.names ?? [];
}

export const acceptAllText = (state: ProjectState): string =>
  applyEdits(state.playbook.text, editsOf(state, acceptance(state, "all")));

export function reject(project: Project, names: string[], reason: string): Promise<void> {
  return project.transact(async ({ append, readState }) => {
    const state = await readState();
    await append(
      names.map((name) => ({
        type: "rejected",
        key: (
          state.ledger.harness.get(name) ??
          state.upkeep.find(({ key }) => key === name) ??
          findPending(state, name)
        ).key,
        reason: reason.trim(),
        at: now(),
      })),
    );
  });
}

/** Makes a rejection a pending proposal again, or puts a retired bullet back in the file. */
export async function restore(project: Project, key: string): Promise<void> {
  if (key.startsWith(RETIRED)) return restoreRetired(project, key);
  return project.transact(async ({ ledger, append, readState }) => {
    const rejection = ledger.rejections.get(key);
    if (!rejection?.restorable) throw new UserError("This rejection cannot be restored.");
    const state = await readState();
    const { section, content, evidence, run, counts, byUser } = rejection;
    const twin = [...state.playbook.bullets, ...state.pending].find(
      (other) => sameTextKey(other.content) === sameTextKey(content),
    );
    if (twin) throw new UserError(`${twin.id} already says this.`);
    if (byUser || ledger.proposals.has(key)) return append([{ type: "restored", key }]);
    const id = formatId(sectionPrefix(section), nextNumber(state));
    await append([
      { type: "restored", key },
      { type: "proposed", key: bulletKey({ id, content }), id, section, content, evidence, run, counts, at: now() },
    ]);
  });
}

/** The user's own vote on the bullet with this `bulletKey`. Each one counts. */
export function castVote(project: Project, key: string, tag: Vote["tag"]): Promise<void> {
  return project.transact(async ({ ledger, append, readState }) => {
    const bullet = keyOf(findBullet(await readState(), key), ledger);
    await append([{ type: "voted", bullet, source: `user/${randomUUID()}`, label: "You", tag, at: now() }]);
  });
}

export const saveCounts = (project: Project): Promise<boolean> =>
  writePlaybook(project, () => ({ summary: "Saved counts" }));

export const retire = (project: Project, key: string, reason = "You retired it."): Promise<boolean> =>
  writePlaybook(project, (state) => {
    const bullet = findBullet(state, key);
    return { settle: [{ kind: "retire", bullets: [bullet], reason }], summary: `Retired ${bullet.id}` };
  });

export const fixDuplicateIds = (project: Project): Promise<boolean> =>
  writePlaybook(project, (state) => ({
    ...renumberDuplicates(state.playbook, nextNumber(state)),
    summary: "Gave duplicates new ids",
  }));
