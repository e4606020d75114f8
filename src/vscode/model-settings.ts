// The configured model. Its settings are machine-scoped, so a repository cannot redirect them.
import * as vscode from "vscode";
import type { Model, Role } from "../engine/ports";
import { normaliseBaseUrl, readModelNames, type ModelNames } from "../models/choice";
import type { Keys } from "./keys";

const ROLES: Role[] = ["generator", "reflector", "curator"];

export interface ModelChoice {
  baseUrl: string;
  names: ModelNames;
}

export function configuredBaseUrl(): string | undefined {
  const written = vscode.workspace.getConfiguration("ace").get<string>("baseUrl");
  return written ? normaliseBaseUrl(written) : undefined;
}

export function configuredModel(): ModelChoice | undefined {
  const configuration = vscode.workspace.getConfiguration("ace");
  const names = readModelNames((name) => configuration.get(name), ROLES);
  const baseUrl = configuredBaseUrl();
  return names && baseUrl ? { baseUrl, names } : undefined;
}

export const modelNames = ({ names }: ModelChoice): string[] => [...new Set(ROLES.map((role) => names[role]))];

export async function connect({ baseUrl, names }: ModelChoice, keys: Keys): Promise<Model> {
  const { createOpenAiModel } = await import("../models/openai");
  return createOpenAiModel({ baseUrl, apiKey: await keys.get(baseUrl) }, names);
}
