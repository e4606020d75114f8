// Picks the launcher of the chosen agent. None has its permission checks or sandbox turned off.
import { CallFailed, ModelUnavailable } from "../base/errors";
import type { AgentJob } from "../engine/ports";
import { clip } from "../engine/roles/blocks";
import type { Settings } from "../engine/settings";
import { shellCommand, type Exit } from "../sandbox/process";
import { redactPrivate } from "../transcripts/privacy";
import type { AgentCli, InstalledAgent } from "./agent-cli";
import { claudeCli } from "./claude/cli";
import { codexCli } from "./codex/cli";
import { briefly } from "./output";
import type { AgentProfile } from "./profile";
import { RUNNABLE_AGENTS } from "./profiles";

export type AgentChoice =
  ({ agent: keyof typeof RUNNABLE_AGENTS } & InstalledAgent) | { agent: "command"; command: string };

/** A command has none. */
export const profileOf = ({ agent }: AgentChoice): AgentProfile | undefined =>
  agent === "command" ? undefined : RUNNABLE_AGENTS[agent];

export const agentName = (choice: AgentChoice): string => profileOf(choice)?.name ?? "your command";

export function agentCli(choice: AgentChoice, settings: Settings, harness?: AgentJob["files"]): AgentCli {
  if (choice.agent === "command") return { ...shellCommand(choice.command), prompt: (text) => text, read: readCommand };
  return { claude: claudeCli, codex: codexCli }[choice.agent](choice, settings, harness);
}

function readCommand({ code, stdout, stderr }: Exit): ReturnType<AgentCli["read"]> {
  if (code === 127) throw new ModelUnavailable(`The agent command was not found: ${briefly(stderr)}`);
  if (code !== 0)
    throw new CallFailed(`The agent command exited with ${code}: ${briefly(stderr)}`, { permanent: true });
  return { answer: stdout.trim(), trace: redactPrivate(clip(stderr, 20_000), false) };
}
