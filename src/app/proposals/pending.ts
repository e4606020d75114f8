// The kinds of proposal. A new kind is a file beside this one, a line here, a record and a row in the sidebar.
import { plural } from "../../protocol/format";
import { combine, type Change } from "../project/change";
import { textAfter } from "../project/commit";
import type { Project } from "../project/project";
import type { ProjectState } from "../project/state";
import { findPending, newBulletProposals } from "./new-bullets";
import type { Choice, Proposal } from "./proposal";
import { tidyProposals } from "./tidy";

type Kind = (project: Project, state: ProjectState) => Proposal[] | Promise<Proposal[]>;

/** In the order in which Accept All takes them. A kind reads other files, or loads its code, only if it has records. */
const KINDS: Kind[] = [
  async (project, state) => (state.ledger.upkeep.length > 0 ? tidyProposals(state, await project.alsoLoaded()) : []),
  (_, state) => newBulletProposals(state),
  async (project, state) =>
    state.ledger.harness.size > 0 ? (await import("./harness")).harnessProposals(project, state) : [],
];

export async function pendingProposals(project: Project, state: ProjectState): Promise<Proposal[]> {
  const proposals: Proposal[][] = [];
  for (const kind of KINDS) proposals.push(await kind(project, state));
  return proposals.flat();
}

/** Gives a function that finds a proposal by its key, its name or its first id, or throws. */
export function proposalFinder(state: ProjectState, proposals: Proposal[]): (name: string) => Proposal {
  const byName = new Map(
    proposals.flatMap((proposal) => [proposal.name, proposal.key].map((name) => [name, proposal] as const)),
  );
  return (name) => byName.get(name) ?? byName.get(findPending(state, name).key)!;
}

export function acceptanceOf(chosen: Map<Proposal, Choice>): Change {
  const changes = [...chosen].map(([proposal, choice]) => proposal.change(choice));
  const change = combine(changes, changes[0]?.summary ?? "Saved counts");
  const count = change.accepted!.length;
  return count > 1 ? { ...change, summary: `Accepted ${plural(count, "proposal")}` } : change;
}

/** The instruction file as Accept All would leave its playbook. */
export function acceptAllText(state: ProjectState, proposals: Proposal[]): string {
  const covered = proposals.filter(({ inAcceptAll, standsAlone }) => inAcceptAll && !standsAlone);
  return textAfter(state, acceptanceOf(new Map(covered.map((proposal) => [proposal, {}]))));
}
