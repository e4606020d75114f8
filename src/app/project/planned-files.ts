// An instruction file that does not exist yet. Proposals wait in its ledger, and the first acceptance creates it.
import { stat } from "node:fs/promises";
import { CLAUDE } from "../../agents/claude/profile";
import { CODEX } from "../../agents/codex/profile";
import { exists } from "../../git/files";
import { plannedFile } from "./instruction-file";
import { ledgerPath } from "../../store/state-folder";
import type { Documents } from "./documents";
import { Project } from "./project";

export const NEW_FILE_NAMES = [CLAUDE.mainFile, CODEX.mainFile, "system.md"] as const;
export type NewFileName = (typeof NEW_FILE_NAMES)[number];

/** The files that a run has planned and that do not exist, latest first. */
export async function plannedProjects(root: string, documents: Documents): Promise<Project[]> {
  const found: { project: Project; time: number }[] = [];
  for (const name of NEW_FILE_NAMES) {
    const ledger = await stat(ledgerPath(root, name)).catch(() => undefined);
    if (!ledger || (await exists(root, name))) continue;
    const project = new Project(root, plannedFile(root, name), documents);
    const { runs } = await project.ledger.read();
    if ([...runs.values()].some(({ started }) => started.isFilePlanned)) found.push({ project, time: ledger.mtimeMs });
  }
  return found.sort((a, b) => b.time - a.time).map(({ project }) => project);
}

/** The planned files of this one's kind whose place it has taken. One that was ever created lives on another branch. */
export async function plannedFor(project: Project): Promise<Project[]> {
  const found: Project[] = [];
  for (const planned of await plannedProjects(project.root, project.documents)) {
    const isRival = planned.stateName !== project.stateName && planned.isForCodingAgent === project.isForCodingAgent;
    if (isRival && (await planned.ledger.read()).writes.size === 0) found.push(planned);
  }
  return found;
}

/** Moves the proposals that wait for a planned file to the file that came to exist in its place. */
export async function adoptPlanned(project: Project): Promise<void> {
  for (const planned of await plannedFor(project)) {
    const { pending, ledger } = await planned.readState();
    const waiting = pending.filter(({ run }) => ledger.runs.get(run ?? "")?.started.isFilePlanned);
    if (waiting.length > 0) await (await import("../proposals/placement")).moveProposals(planned, project, waiting);
  }
}
