// The instruction file to make for a workspace that has none.
import type { NewFileName } from "../../../store/planned-file";
import { claudeCode } from "../../../transcripts/claude-code";
import { findConversations } from "./find";

/**
 * `chosen` is the agent that is to attempt tasks. Without one, those that were used here decide. All of them read
 * AGENTS.md, but Claude Code only in its later versions.
 */
export async function fileForAgents(root: string, chosen?: string): Promise<NewFileName> {
  if (chosen) return chosen === "claude" ? "CLAUDE.md" : "AGENTS.md";
  const { sources } = await findConversations(root);
  return sources.length > 0 && sources.every(({ agent }) => agent === claudeCode.name) ? "CLAUDE.md" : "AGENTS.md";
}
