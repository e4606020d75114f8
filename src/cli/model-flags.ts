import { UserError } from "../engine/errors";
import type { Model, Role } from "../engine/ports";
import { normaliseBaseUrl, OPENAI_BASE_URL, readModelNames } from "../models/choice";
import type { Arguments, Flags } from "./flags";

export const MODEL_FLAGS: Flags = {
  baseUrl: {
    value: "URL",
    help: "An OpenAI-compatible endpoint. Default: OPENAI_BASE_URL, or OpenAI's. Its key goes in ACE_API_KEY.",
  },
  model: { value: "NAME", help: "The model for every role that has none of its own." },
  generatorModel: { value: "NAME", help: "The model that attempts tasks." },
  reflectorModel: { value: "NAME", help: "The model that diagnoses attempts." },
  curatorModel: { value: "NAME", help: "The model that writes bullets." },
  judgeModel: { value: "NAME", help: "The model that grades by a rubric. Default: --model, or the Generator's." },
};

/** OPENAI_API_KEY goes only where its owner would expect it to. */
export function keyFor(baseUrl: string, env: NodeJS.ProcessEnv): string | undefined {
  const homes = [OPENAI_BASE_URL, env.OPENAI_BASE_URL ?? ""].filter((url) => URL.canParse(url));
  const isHome = homes.some((url) => new URL(url).origin === new URL(baseUrl).origin);
  return (env.ACE_API_KEY || (isHome ? env.OPENAI_API_KEY : undefined))?.trim() || undefined;
}

export async function connect(args: Arguments, roles: Role[]): Promise<{ model: Model; modelNames: string[] }> {
  const names = readModelNames(args.text, roles);
  if (!names)
    throw new UserError(
      `Name a model with --model, or one for each role with ${roles.map((role) => `--${role}-model`).join(", ")}.`,
    );
  const baseUrl = normaliseBaseUrl(args.text("baseUrl") ?? (process.env.OPENAI_BASE_URL || OPENAI_BASE_URL));
  const { createOpenAiModel } = await import("../models/openai");
  const model = createOpenAiModel({ baseUrl, apiKey: keyFor(baseUrl, process.env) }, names);
  return { model, modelNames: [...new Set(roles.map((role) => names[role]))] };
}
