// ACE: Choose Model.
import * as vscode from "vscode";
import { testConnection } from "../../app";
import { KeyRefused, messageOf, UserError } from "../../base/errors";
import type { Role } from "../../engine/ports";
import { MODEL_SETTINGS, normaliseBaseUrl, readModelNames } from "../../models/choice";
import { PRESETS } from "../../models/presets";
import { logError } from "../workspace/log";
import type { Keys } from "./keys";
import { languageModelName } from "./language-model";
import { configuredBaseUrl, connectTo, type ModelChoice, type Place } from "./model-settings";

const CLAUDE_ALIASES = ["sonnet", "haiku", "opus"];
const TITLE = "ACE: Choose Model";
const ROLES = {
  generatorModel: "The Generator attempts tasks. Use the model that reads this file in real use.",
  reflectorModel: "The Reflector diagnoses each attempt.",
  curatorModel: "The Curator writes the bullets.",
};

type Names = Partial<Record<(typeof MODEL_SETTINGS)[number], string>>;

/** Nothing is saved until every step is answered and the model has replied. Gives false if the user cancels. */
export async function chooseModel(keys: Keys): Promise<boolean> {
  const place = await askPlace();
  const offered = place && (await modelsAt(place, keys));
  const names = offered && (await askNames(offered));
  if (
    !names ||
    !(await passesTest({ ...place, names: readModelNames((name) => names[name as keyof Names], [])! }, keys))
  )
    return false;
  const configuration = vscode.workspace.getConfiguration("ace");
  const values = { ...Object.fromEntries(MODEL_SETTINGS.map((setting) => [setting, names[setting]])), ...place };
  for (const [setting, value] of Object.entries(values))
    await configuration.update(setting, value, vscode.ConfigurationTarget.Global);
  return true;
}

async function askPlace(): Promise<Place | undefined> {
  const separator = (label: string): vscode.QuickPickItem => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const items: (vscode.QuickPickItem & { provider?: "vscode" | "claude"; baseUrl?: string; isTemplate?: boolean })[] = [
    separator("already on this machine"),
    { label: "VS Code's language models", description: "GitHub Copilot and other extensions", provider: "vscode" },
    { label: "My installed claude CLI", description: "under its own sign-in, limits and billing", provider: "claude" },
    separator("OpenAI-compatible"),
    ...PRESETS.map(({ name, ...preset }) => ({ label: name, description: preset.baseUrl, ...preset })),
    { label: "Another endpoint…", baseUrl: configuredBaseUrl() ?? "", isTemplate: true },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: TITLE,
    placeHolder: "Where is your model?",
    ignoreFocusOut: true,
  });
  if (picked?.provider) return { provider: picked.provider };
  const baseUrl = picked?.isTemplate ? await askBaseUrl(picked.baseUrl) : picked?.baseUrl;
  return baseUrl ? { provider: "openai", baseUrl } : undefined;
}

async function modelsAt({ provider, baseUrl }: Place, keys: Keys): Promise<string[] | undefined> {
  if (provider === "openai") return offeredModels(baseUrl, keys);
  if (provider === "claude") return CLAUDE_ALIASES;
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0)
    throw new UserError("VS Code offers no language model. Sign in to GitHub Copilot, or choose another provider.");
  return models.map(languageModelName);
}

async function passesTest(choice: ModelChoice, keys: Keys): Promise<boolean> {
  const roles = new Map<string, Role>(
    (["generator", "reflector", "curator"] as const).map((role) => [choice.names[role], role]),
  );
  const stop = new AbortController();
  try {
    const { model } = await connectTo(choice, [], keys);
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Testing the connection",
      cancellable: true,
    };
    await vscode.window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => stop.abort());
      return Promise.all([...roles.values()].map((role) => testConnection(model, role, stop.signal)));
    });
    return true;
  } catch (error) {
    if (stop.signal.aborted) return false;
    logError("Testing the model", error);
    if (error instanceof KeyRefused && choice.baseUrl)
      return (await keys.ask(choice.baseUrl)) && passesTest(choice, keys);
    return Boolean(
      await vscode.window.showWarningMessage(
        "The model did not answer a test call.",
        { modal: true, detail: messageOf(error) },
        "Use It Anyway",
      ),
    );
  }
}

async function askBaseUrl(value?: string): Promise<string | undefined> {
  const validateInput = (value: string): string | undefined => {
    try {
      normaliseBaseUrl(value);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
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
  const { listModels } = await import("../../models/openai");
  try {
    const listing = listModels({ baseUrl, apiKey: await keys.get(baseUrl) });
    const options = { location: vscode.ProgressLocation.Window, title: "Listing models" };
    const names = await vscode.window.withProgress(options, () => listing);
    // Azure lists its whole catalogue, but answers only to the name of a deployment.
    return new URL(baseUrl).hostname.endsWith(".azure.com") ? [] : names;
  } catch (error) {
    logError("Listing models", error);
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
    await vscode.window.showInputBox({
      title: TITLE,
      prompt: purpose,
      placeHolder: "The model's name, or on Azure the deployment's",
      ignoreFocusOut: true,
    })
  )?.trim();
}
