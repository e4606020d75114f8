// From a choice of model to one that can be called.
import * as z from "zod/mini";
import { withRun } from "../../engine/calls/context";
import { ModelUnavailable } from "../../base/errors";
import type { Embed, Model, Role } from "../../engine/ports";
import { schemaOf } from "../../engine/roles/reply";
import { readSettings } from "../../engine/settings";
import { namesFor, OPENAI_BASE_URL, type ModelNames } from "../../models/choice";

export type Provider =
  | { provider: "openai"; baseUrl: string; apiKey?: string; embeddingModel?: string }
  | { provider: "claude"; program: string };

export interface Connection {
  model: Model;
  embed?: Embed;
  /** By role, for those in use. */
  modelNames: Record<string, string>;
  /** Where text goes, as the user is asked about it. */
  destination: string;
}

/** For a run in which no role has a part. */
export const NO_MODEL: Connection = {
  model: { complete: ({ role }) => Promise.reject(new ModelUnavailable(`No model was chosen for the ${role}.`)) },
  modelNames: {},
  destination: "",
};

export async function connect(provider: Provider, names: ModelNames, roles: Role[]): Promise<Connection> {
  const modelNames = namesFor(names, roles);
  if (provider.provider === "claude") {
    const { createClaudeModel } = await import("../../agents/claude/model");
    return {
      model: createClaudeModel(provider.program, names),
      modelNames,
      destination: "the service that your claude CLI is signed in to",
    };
  }
  const { createEmbedder, createOpenAiModel } = await import("../../models/openai");
  const embeddingModel =
    provider.embeddingModel ?? (provider.baseUrl === OPENAI_BASE_URL ? "text-embedding-3-small" : undefined);
  const embed = embeddingModel ? createEmbedder(provider, embeddingModel) : undefined;
  return {
    model: createOpenAiModel(provider, names),
    embed,
    modelNames,
    destination: new URL(provider.baseUrl).origin,
  };
}

/** One small call that holds nothing of the user's. Throws what a run would. */
export async function testConnection(model: Model, role: Role, signal: AbortSignal): Promise<void> {
  const prompt = {
    role,
    system: "Reply with one JSON object.",
    user: 'Reply with {"status": "ok"}.',
    schema: schemaOf(z.object({ status: z.string() })),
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
