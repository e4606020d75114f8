import type { Edit } from "../../engine/harness/edits";
import type { HarnessView } from "../../protocol/views";
import type { LedgerState } from "../../store/ledger-state";
import type { Project } from "../project/project";

/** Loads the harness code only where there is a proposal. */
export async function harnessViews(project: Project, ledger: LedgerState): Promise<HarnessView[]> {
  if (ledger.harness.size === 0) return [];
  const [{ pendingHarness }, { diffOf }] = await Promise.all([import("./harness-review"), import("./diffs")]);
  return (await pendingHarness(project, ledger)).map(({ key, edits, changes, inAcceptAll, replaces }) => ({
    kind: "harness",
    key,
    inAcceptAll,
    replaces: replaces?.split("/")[0],
    edits,
    files: changes.map(({ path, before = "", after = "" }) => ({ path, diff: diffOf(before, after) })),
  }));
}

/** For the user to read before any of it runs. */
export const codeListing = (edits: Edit[]): string =>
  edits
    .map(({ component, rationale, content }) => `=== ${component}\n=== ${rationale.replace(/\s+/g, " ")}\n\n${content}`)
    .join("\n\n");
