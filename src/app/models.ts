// From a choice of model to one that can be called.
import { withRun } from "../engine/context";
import type { Model, Role } from "../engine/ports";
import { objectOf, STRING } from "../engine/roles/reply";
import { readSettings } from "../engine/settings";
import type { ModelNames } from "../models/choice";

export type Provider =
  { provider: "openai"; baseUrl: string; apiKey?: string } | { provider: "claude"; program: string };

export interface Connection {
  model: Model;
  /** Of the roles in use, for display. */
  modelNames: string[];
  /** Where text goes, as the user is asked about it. */
  destination: string;
}

export const namesFor = (names: ModelNames, roles: Role[]): string[] => [...new Set(roles.map((role) => names[role]))];

export async function connect(provider: Provider, names: ModelNames, roles: Role[]): Promise<Connection> {
  const modelNames = namesFor(names, roles);
  if (provider.provider === "claude") {
    const { createClaudeModel } = await import("../agents/claude-model");
    return {
      model: createClaudeModel(provider.program, names),
      modelNames,
      destination: "the service that your claude CLI is signed in to",
    };
  }
  const { createOpenAiModel } = await import("../models/openai");
  return { model: createOpenAiModel(provider, names), modelNames, destination: new URL(provider.baseUrl).origin };
}

/** One small call that holds nothing of the user's. Throws what a run would. */
export async function testConnection(model: Model, role: Role, signal: AbortSignal): Promise<void> {
  const prompt = {
    role,
    system: "Reply with one JSON object.",
    user: 'Reply with {"status": "ok"}.',
    schema: objectOf({ status: STRING }),
    read: String,
  };
  const ports = {
    model,
    signal,
    settings: readSettings(() => undefined),
    emit: () => undefined,
    recall: () => undefined,
  };
  await withRun(ports, (run) => run.ask("test", prompt, 0));
}
