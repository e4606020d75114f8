// Accepting any mix of proposals, which both front ends go through.
import { accept, type Acceptance } from "./decisions";
import type { Project } from "../project/project";

export async function acceptAny(project: Project, chosen: Acceptance[] | "all", force = false): Promise<string[]> {
  const ledger = await project.ledger.read();
  if (ledger.harness.size === 0) return accept(project, chosen, force);
  const { acceptHarness, pendingHarness } = await import("./harness-review");
  const isHarness = ({ proposal }: Acceptance): boolean => ledger.harness.has(proposal);
  const harness =
    chosen === "all"
      ? (await pendingHarness(project, ledger)).filter(({ inAcceptAll }) => inAcceptAll).map(({ key }) => key)
      : chosen.filter(isHarness).map(({ proposal }) => proposal);
  const others = chosen === "all" ? chosen : chosen.filter((choice) => !isHarness(choice));
  const accepted = others.length > 0 ? await accept(project, others, force) : [];
  for (const key of harness) await acceptHarness(project, key);
  return [...accepted, ...harness];
}
