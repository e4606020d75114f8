import { CLAUDE } from "../claude/profile";
import { CODEX } from "../codex/profile";
import type { AgentProfile } from "../profile";

export const COPILOT = {
  name: "Copilot Chat",
  mainFile: ".github/copilot-instructions.md",
  borrowedFiles: [CODEX.mainFile, CLAUDE.mainFile],
} as const satisfies AgentProfile;
