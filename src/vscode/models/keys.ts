// API keys, each tied to the origin that it was entered for.
import * as vscode from "vscode";
import { keepOutOfLog } from "../workspace/log";

const secretName = (baseUrl: string): string => `apiKey ${new URL(baseUrl).origin}`;

export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async get(baseUrl: string): Promise<string | undefined> {
    const key = await this.secrets.get(secretName(baseUrl));
    if (key) keepOutOfLog(key);
    return key;
  }

  /** Gives false if the user cancels. An empty entry removes the key. */
  async ask(baseUrl: string): Promise<boolean> {
    const key = await vscode.window.showInputBox({
      title: `API key for ${new URL(baseUrl).origin}`,
      prompt: "It is kept in VS Code's secret storage and sent only to this address. Leave it empty for no key.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (value) =>
        /^[!-~]*$/.test(value.trim()) ? undefined : "A key has no spaces or special characters.",
    });
    if (key === undefined) return false;
    keepOutOfLog(key.trim());
    await (key.trim() ? this.secrets.store(secretName(baseUrl), key.trim()) : this.secrets.delete(secretName(baseUrl)));
    return true;
  }
}
