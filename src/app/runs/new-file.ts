// The instruction file to plan for a run in a workspace that has none.
import { CLAUDE } from "../../agents/claude/profile";
import { CODEX } from "../../agents/codex/profile";
import { isRunnable, RUNNABLE_AGENTS } from "../../agents/profiles";
import { diskDocuments } from "../project/documents";
import type { RunRequest } from "./plan";
import { plannedProjects, type NewFileName } from "../project/planned-files";
import { findConversations } from "./conversations/find";
import { RUN_KINDS } from "./run-kinds";

export type Purpose = Pick<RunRequest, "kind" | "source" | "agent">;

/** Every coding agent reads AGENTS.md, but Claude Code only in its later versions. */
export async function fileToPlan(root: string, { kind, source, agent }: Purpose): Promise<NewFileName> {
  const isOnTasks = RUN_KINDS[kind].generator !== undefined;
  const chosen = isOnTasks ? agent?.agent : undefined;
  if (isRunnable(chosen)) return RUNNABLE_AGENTS[chosen].mainFile;
  if (isOnTasks || source.log !== undefined) return "system.md";
  const earlier = (await plannedProjects(root, diskDocuments)).find(({ isForCodingAgent }) => isForCodingAgent);
  if (earlier) return earlier.file.name as NewFileName;
  const { sources } = await findConversations(root, { leaveOut: source.leaveOut });
  const agents = new Set(sources.flatMap(({ agent, isLeftOut }) => (isLeftOut ? [] : agent)));
  return agents.size === 1 && agents.has(CLAUDE.name) ? CLAUDE.mainFile : CODEX.mainFile;
}
