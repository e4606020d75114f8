import { basename, resolve } from "node:path";
import type { AgentChoice } from "../agents/clis";
import { isRunnable } from "../agents/profiles";
import { connect, type Connection, type Provider } from "../app";
import { UserError } from "../base/errors";
import type { Role } from "../engine/ports";
import { normaliseBaseUrl, OPENAI_BASE_URL, readModelNames } from "../models/choice";
import type { Arguments, Flags } from "./flags";

export const MODEL_FLAGS: Flags = {
  provider: {
    value: "NAME",
    help: "openai (the default) for an OpenAI-compatible endpoint, or claude for your installed claude CLI.",
  },
  claudePath: { value: "FILE", help: "Where the claude CLI is, if not on the PATH." },
  baseUrl: {
    value: "URL",
    help: "An OpenAI-compatible endpoint. Default: OPENAI_BASE_URL, or OpenAI's. Its key goes in ACE_API_KEY.",
  },
  model: { value: "NAME", help: "The model for every role that has none of its own." },
  generatorModel: { value: "NAME", help: "The model that attempts tasks." },
  reflectorModel: { value: "NAME", help: "The model that diagnoses attempts." },
  curatorModel: { value: "NAME", help: "The model that writes bullets." },
  embeddingModel: {
    value: "NAME",
    help: "Shortlists bullets when tidying a large playbook. Without one, word overlap does.",
  },
  judgeModel: { value: "NAME", help: "The model that grades by a rubric. Default: --model, or the Generator's." },
};

export const AGENT_FLAGS: Flags = {
  agent: { value: "NAME", help: "claude or codex: your installed CLI is the Generator, in a throwaway copy." },
  agentCommand: {
    value: "CMD",
    help: "A shell command is the Generator. It gets the question on stdin, and prints the answer.",
  },
  agentModel: { value: "NAME", help: "The model for --agent. Default: that agent's own." },
  agentAllow: {
    value: "RULES",
    help: 'Permission rules to add for Claude Code, such as "Bash(npm test),Bash(npm run *)".',
  },
  codexPath: { value: "FILE", help: "Where the codex CLI is, if not on the PATH." },
};

export function agentFrom(args: Arguments): AgentChoice | undefined {
  const [agent, command] = [args.text("agent"), args.text("agentCommand")];
  if (agent !== undefined && command !== undefined) throw new UserError("Pass --agent or --agent-command, not both.");
  if (command !== undefined) return { agent: "command", command };
  if (agent === undefined) return undefined;
  if (!isRunnable(agent)) throw new UserError(`--agent must be claude or codex, not "${agent}".`);
  return {
    agent,
    program: programFrom(args, agent),
    model: args.text("agentModel"),
    allow: args.text("agentAllow")?.split(/,(?![^(]*\))/),
  };
}

/** OPENAI_API_KEY goes only where its owner would expect it to. */
export function keyFor(baseUrl: string, env: NodeJS.ProcessEnv): string | undefined {
  const homes = [OPENAI_BASE_URL, env.OPENAI_BASE_URL ?? ""].filter((url) => URL.canParse(url));
  const isHome = homes.some((url) => new URL(url).origin === new URL(baseUrl).origin);
  return (env.ACE_API_KEY || (isHome ? env.OPENAI_API_KEY : undefined))?.trim() || undefined;
}

function providerFrom(args: Arguments): Provider {
  const provider = args.text("provider") ?? "openai";
  if (provider === "claude") return { provider, program: programFrom(args, "claude") };
  if (provider !== "openai") throw new UserError(`--provider must be openai or claude, not "${provider}".`);
  const baseUrl = normaliseBaseUrl(args.text("baseUrl") ?? (process.env.OPENAI_BASE_URL || OPENAI_BASE_URL));
  return { provider, baseUrl, apiKey: keyFor(baseUrl, process.env), embeddingModel: args.text("embeddingModel") };
}

/** Programs are started in other folders, so a relative path is resolved here. */
function programFrom(args: Arguments, name: string): string {
  const given = args.text(`${name}Path`) ?? name;
  return basename(given) === given ? given : resolve(given);
}

export async function connectFrom(args: Arguments, roles: Role[]): Promise<Connection> {
  const names = readModelNames(args.text, roles);
  if (!names)
    throw new UserError(
      `Name a model with --model, or one for each role with ${roles.map((role) => `--${role}-model`).join(", ")}.`,
    );
  return connect(providerFrom(args), names, roles);
}
