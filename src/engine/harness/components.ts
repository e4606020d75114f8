// The seven parts of an agent's harness, and which files are which.

export const COMPONENTS = [
  "System prompt",
  "Tool definitions",
  "Tool implementations",
  "Middleware",
  "Skills",
  "Sub-agents",
  "Long-term memory",
] as const;

export type Component = (typeof COMPONENTS)[number];

/** Stands in for a path when an edit adds a bullet. */
export const PLAYBOOK_PATH = "playbook";
export const SETTINGS_PATH = ".claude/settings.json";
export const MCP_PATH = ".mcp.json";

export interface Layout {
  instructionFile: string;
  isForCodingAgent: boolean;
}

/** Each file's text, by its path from the workspace. */
export type Files = Readonly<Partial<Record<string, string>>>;

const CODING_AGENT: Record<string, Component> = {
  ".claude/rules/": "System prompt",
  [MCP_PATH]: "Tool definitions",
  ".claude/tools/": "Tool implementations",
  [SETTINGS_PATH]: "Middleware",
  ".claude/hooks/": "Middleware",
  ".claude/skills/": "Skills",
  ".claude/agents/": "Sub-agents",
};

const SYSTEM_PROMPT: Record<string, Component> = {
  "tools/": "Tool implementations",
  "middleware/": "Middleware",
  "skills/": "Skills",
  "subagents/": "Sub-agents",
  "memory/": "Long-term memory",
};

/** A place that ends in a slash is a folder. */
export const placesOf = ({ instructionFile, isForCodingAgent }: Layout): Record<string, Component> => ({
  [instructionFile]: "System prompt",
  ...(isForCodingAgent ? CODING_AGENT : SYSTEM_PROMPT),
  [PLAYBOOK_PATH]: "Long-term memory",
});

/** No `..`, no other separator, no hidden file below a component's folder, and nothing that Windows would read as another name. */
const PLAIN_PATH = /^(?:[\w-](?:[\w.-]*[\w-])?\/)*[\w-](?:[\w.-]*[\w-])?$/;

export function componentOf(path: string, layout: Layout): Component | undefined {
  const [, component] =
    Object.entries(placesOf(layout)).find(([place]) =>
      place.endsWith("/") ? path.startsWith(place) && PLAIN_PATH.test(path.slice(place.length)) : path === place,
    ) ?? [];
  return component === "Tool implementations" && path.startsWith("tools/") && /\.(?:json|ya?ml|md)$/i.test(path)
    ? "Tool definitions"
    : component;
}
