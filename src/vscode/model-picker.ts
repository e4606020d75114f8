// ACE: Choose Model.
import * as vscode from "vscode";
import { KeyRefused, messageOf } from "../engine/errors";
import { MODEL_SETTINGS, normaliseBaseUrl, OPENAI_BASE_URL } from "../models/choice";
import type { Keys } from "./keys";
import { configuredBaseUrl } from "./model-settings";

const TITLE = "ACE: Choose Model";
const ROLES = {
  generatorModel: "The Generator attempts tasks. Use the model that reads this file in real use.",
  reflectorModel: "The Reflector diagnoses each attempt.",
  curatorModel: "The Curator writes the bullets.",
};

type Names = Partial<Record<(typeof MODEL_SETTINGS)[number], string>>;

/** Nothing is saved until every step is answered. Gives false if the user cancels. */
export async function chooseModel(keys: Keys): Promise<boolean> {
  const baseUrl = await askBaseUrl();
  const offered = baseUrl && (await offeredModels(baseUrl, keys));
  const names = offered && (await askNames(offered));
  if (!names) return false;
  const configuration = vscode.workspace.getConfiguration("ace");
  await configuration.update("baseUrl", baseUrl, vscode.ConfigurationTarget.Global);
  for (const setting of MODEL_SETTINGS)
    await configuration.update(setting, names[setting], vscode.ConfigurationTarget.Global);
  return true;
}

async function askBaseUrl(): Promise<string | undefined> {
  const validateInput = (value: string): string | undefined => {
    try {
      normaliseBaseUrl(value);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  const value = configuredBaseUrl() ?? OPENAI_BASE_URL;
  const written = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "The base URL of an OpenAI-compatible endpoint.",
    value,
    ignoreFocusOut: true,
    validateInput,
  });
  return written && normaliseBaseUrl(written);
}

/** Asks for a key only if the endpoint wants one. */
async function offeredModels(baseUrl: string, keys: Keys): Promise<string[] | undefined> {
  const { listModels } = await import("../models/openai");
  try {
    const listing = listModels({ baseUrl, apiKey: await keys.get(baseUrl) });
    return await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Listing models" },
      () => listing,
    );
  } catch (error) {
    if (error instanceof KeyRefused) return (await keys.ask(baseUrl)) ? offeredModels(baseUrl, keys) : undefined;
    const goOn = await vscode.window.showWarningMessage(
      "The endpoint did not list its models.",
      { modal: true, detail: messageOf(error) },
      "Type a Name",
    );
    return goOn ? [] : undefined;
  }
}

async function askNames(offered: string[]): Promise<Names | undefined> {
  const perRole = { label: "$(settings) A model for each role…", alwaysShow: true };
  const model = await askName(offered, "One model for the Generator, the Reflector and the Curator", perRole);
  if (model !== perRole.label) return model ? { model } : undefined;
  const names: Names = {};
  for (const [setting, purpose] of Object.entries(ROLES)) {
    const name = await askName(offered, purpose);
    if (!name) return undefined;
    names[setting as keyof typeof ROLES] = name;
  }
  return names;
}

async function askName(
  offered: string[],
  purpose: string,
  ...extras: vscode.QuickPickItem[]
): Promise<string | undefined> {
  const type = { label: "$(edit) Type a name…", alwaysShow: true };
  const items = [
    ...offered.map((label) => ({ label })),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    type,
    ...extras,
  ];
  const picked =
    offered.length === 0
      ? type
      : await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: purpose, ignoreFocusOut: true });
  if (picked !== type) return picked?.label;
  return (
    await vscode.window.showInputBox({ title: TITLE, prompt: purpose, placeHolder: "Model name", ignoreFocusOut: true })
  )?.trim();
}
