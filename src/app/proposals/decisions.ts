// What the user can decide about proposals, whatever their kind.
import { UserError } from "../../base/errors";
import { sameTextKey } from "../../playbook/content";
import { bulletKey } from "../../playbook/keys";
import { sectionPrefix } from "../../playbook/sections";
import { formatId } from "../../playbook/syntax";
import { commit } from "../project/commit";
import type { Project } from "../project/project";
import { nextNumber, type ProjectState } from "../project/state";
import { restoreRetired, RETIRED } from "../rules/retired";
import { acceptanceOf, pendingProposals, proposalFinder } from "./pending";
import type { Choice, Proposal } from "./proposal";
import { pendingTidying } from "./tidy";

const now = (): string => new Date().toISOString();

export interface Acceptance extends Choice {
  /** A proposal's key or name. */
  proposal: string;
}

/** One unknown name accepts nothing. */
async function choose(
  project: Project,
  state: ProjectState,
  wanted: Acceptance[] | "all",
): Promise<Map<Proposal, Choice>> {
  const proposals = await pendingProposals(project, state);
  if (wanted === "all")
    return new Map(proposals.filter(({ inAcceptAll }) => inAcceptAll).map((proposal) => [proposal, {}]));
  const find = proposalFinder(state, proposals);
  return new Map(wanted.map((choice) => [find(choice.proposal), choice]));
}

/** Gives the names of what was accepted. A new bullet's is the id under which it entered the file. */
export async function accept(project: Project, wanted: Acceptance[] | "all", force = false): Promise<string[]> {
  const names: string[] = [];
  for (let left = wanted, isFirst = true; isFirst || left.length > 0; isFirst = false) {
    const asked = left;
    let taken: string[] = [];
    const plan = async (state: ProjectState): Promise<ReturnType<typeof acceptanceOf>> => {
      const chosen = [...(await choose(project, state, asked))];
      const together = chosen.filter(([{ standsAlone }]) => !standsAlone);
      const batch = new Map(together.length > 0 ? together : chosen.slice(0, 1));
      const change = acceptanceOf(batch);
      const accepted = new Set(change.accepted);
      taken = [...batch.keys()].flatMap(({ key, name }) => (accepted.has(key) ? name : []));
      left = chosen.flatMap(([proposal, choice]) => (batch.has(proposal) ? [] : { ...choice, proposal: proposal.key }));
      return change;
    };
    await commit(project, plan, force);
    names.push(...taken);
  }
  return names;
}

export function reject(project: Project, names: string[], reason: string): Promise<void> {
  return project.transact(async ({ append, readState }) => {
    const state = await readState();
    const proposals = names.map(proposalFinder(state, await pendingProposals(project, state)));
    await append(
      proposals.map(({ key, title }) => ({ type: "rejected", key, title, reason: reason.trim(), at: now() })),
    );
  });
}

/** Makes a rejection a pending proposal again, or puts a retired bullet back in the file. */
export async function restore(project: Project, key: string, force = false): Promise<void> {
  if (key.startsWith(RETIRED)) return restoreRetired(project, key, force);
  return project.transact(async ({ ledger, append, readState }) => {
    const rejection = ledger.rejections.get(key);
    if (!rejection?.restorable) throw new UserError("This rejection cannot be restored.");
    const state = await readState();
    const { section, content, evidence, run, counts, byUser, tidy } = rejection;
    if (tidy && pendingTidying(state, await project.alsoLoaded(), [tidy]).length === 0)
      throw new UserError("This suggestion no longer applies, since its bullets or its reason have changed.");
    const text = sameTextKey(content);
    const twin =
      state.rules.bulletOf(key) ??
      [...state.playbook.bullets, ...state.pending].find((other) => sameTextKey(other.content) === text);
    if (twin) throw new UserError(`${twin.id} already says this.`);
    if (byUser || ledger.proposals.has(key)) return append([{ type: "restored", key }]);
    const id = formatId(sectionPrefix(section), nextNumber(state));
    await append([
      { type: "restored", key },
      { type: "proposed", key: bulletKey({ id, content }), id, section, content, evidence, run, counts, at: now() },
    ]);
  });
}
