// Which agents a file is for. Names are from the workspace, with forward slashes, and their case is ignored.
import { posix } from "node:path";
import { CLAUDE } from "./claude/profile";
import { CODEX } from "./codex/profile";
import { COPILOT } from "./copilot/profile";
import { GEMINI } from "./gemini/profile";
import type { AgentProfile } from "./profile";

/** In order of preference. */
export const AGENTS: AgentProfile[] = [CLAUDE, CODEX, COPILOT, GEMINI];

/** Those that can attempt tasks, by the name that settings and flags give. */
export const RUNNABLE_AGENTS = { claude: CLAUDE, codex: CODEX };

export const isRunnable = (name?: string): name is keyof typeof RUNNABLE_AGENTS =>
  Object.hasOwn(RUNNABLE_AGENTS, name ?? "");

/** Where a team keeps its instructions for this agent. */
export const sharedFilesOf = ({ mainFile, otherFiles = [] }: AgentProfile): string[] => [mainFile, ...otherFiles];

/** In any folder, since agents also read nested files. */
export const isNamedLike = (name: string, file?: string): boolean =>
  posix.basename(name).toLowerCase() === (file && posix.basename(file).toLowerCase());

function isOwnFile(agent: AgentProfile, name: string): boolean {
  const { localFile, overrideFile, rulesFolder } = agent;
  return (
    [...sharedFilesOf(agent), localFile, overrideFile].some((file) => isNamedLike(name, file)) ||
    (rulesFolder !== undefined && `/${name.toLowerCase()}`.includes(`/${rulesFolder}/`))
  );
}

/** Whether it loads the file whatever other files there are. */
export const alwaysLoads = (agent: AgentProfile, name: string): boolean =>
  isOwnFile(agent, name) || (agent.borrowedFiles ?? []).some((file) => isNamedLike(name, file));

/** The agents whose own file goes by one of these names. */
export const agentsOf = (names: string[]): AgentProfile[] =>
  AGENTS.filter((agent) => names.some((name) => isOwnFile(agent, name)));

/** People also keep files such as `AGENTS.local.md`, which no agent finds by itself, and import them. */
export const isForCodingAgent = (names: string[]): boolean =>
  agentsOf(names.map((name) => name.replace(/\.(?:local|override)(?=\.md$)/i, ""))).length > 0;
