import type { AgentProfile } from "../profile";

export const CODEX = {
  name: "Codex",
  mainFile: "AGENTS.md",
  overrideFile: "AGENTS.override.md",
  home: { folder: ".codex", variable: "CODEX_HOME" },
  maxFileBytes: 32 * 1024,
} as const satisfies AgentProfile;
