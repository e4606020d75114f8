import type { AgentProfile } from "../profile";

export const CLAUDE = {
  name: "Claude Code",
  mainFile: "CLAUDE.md",
  otherFiles: [".claude/CLAUDE.md"],
  localFile: "CLAUDE.local.md",
  rulesFolder: ".claude/rules",
  fallbackFile: "AGENTS.md",
  hasImports: true,
  home: { folder: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  warnsFromChars: 40_000,
} as const satisfies AgentProfile;
