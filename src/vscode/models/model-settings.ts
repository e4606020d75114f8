// The configured model. Its settings are machine-scoped, so a repository cannot redirect them.
import * as vscode from "vscode";
import type { AgentChoice } from "../../agents/clis";
import { isRunnable } from "../../agents/profiles";
import { connect, type Connection } from "../../app";
import type { Role } from "../../engine/ports";
import { namesFor, normaliseBaseUrl, readModelNames, type ModelNames } from "../../models/choice";
import type { Keys } from "./keys";
import { createLanguageModel } from "./language-model";

export type Place = { provider: "openai"; baseUrl: string } | { provider: "vscode" | "claude"; baseUrl?: undefined };

export type ModelChoice = Place & { names: ModelNames };

const setting = (name: string): string | undefined =>
  vscode.workspace.getConfiguration("ace").get<string>(name)?.trim() || undefined;

const programSetting = (name: "claude" | "codex"): string => setting(`${name}Path`) ?? name;

export function configuredBaseUrl(): string | undefined {
  const written = setting("baseUrl");
  return written && normaliseBaseUrl(written);
}

export function configuredModel(roles: Role[]): ModelChoice | undefined {
  const names = readModelNames(setting, roles);
  const provider = setting("provider");
  if (provider === "vscode" || provider === "claude") return names && { provider, names };
  const baseUrl = configuredBaseUrl();
  return names && baseUrl ? { provider: "openai", baseUrl, names } : undefined;
}

export async function connectTo({ names, ...place }: ModelChoice, roles: Role[], keys: Keys): Promise<Connection> {
  if (place.provider === "openai")
    return connect(
      { ...place, apiKey: await keys.get(place.baseUrl), embeddingModel: setting("embeddingModel") },
      names,
      roles,
    );
  if (place.provider === "claude")
    return connect({ provider: "claude", program: programSetting("claude") }, names, roles);
  const modelNames = namesFor(names, roles);
  const vendors = [...new Set(Object.values(modelNames).map((name) => name.split("/")[0]))].join(" and ");
  return {
    model: await createLanguageModel(names),
    modelNames,
    destination: `${vendors}, through VS Code's language models`,
  };
}

export function configuredAgent(): AgentChoice | undefined {
  const [agent, command] = [setting("agent"), setting("agentCommand")];
  if (agent === "command" && command) return { agent, command };
  if (!isRunnable(agent)) return undefined;
  return {
    agent,
    program: programSetting(agent),
    model: setting("agentModel"),
    allow: vscode.workspace.getConfiguration("ace").get<string[]>("agentAllow"),
  };
}
