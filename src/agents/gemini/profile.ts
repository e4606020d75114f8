import type { AgentProfile } from "../profile";

export const GEMINI = {
  name: "Gemini CLI",
  mainFile: "GEMINI.md",
  hasImports: true,
  home: { folder: ".gemini" },
} as const satisfies AgentProfile;
