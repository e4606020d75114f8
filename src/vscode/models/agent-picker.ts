import * as vscode from "vscode";
import { RUN_KINDS, type RunRequest } from "../../app";

const GENERATORS = [
  { label: "Claude Code", description: "your installed CLI, in a throwaway copy", agent: "claude" },
  { label: "Codex", description: "your installed CLI, in a throwaway copy", agent: "codex" },
  { label: "A command…", description: "it gets the question on stdin, in a throwaway copy", agent: "command" },
  { label: "A model", description: "it answers in one call, with no tools", agent: "none" },
];

/** Gives false if the user cancels. */
export async function chooseAgent(kind: RunRequest["kind"]): Promise<boolean> {
  const picked = await vscode.window.showQuickPick(
    GENERATORS.filter(({ agent }) => RUN_KINDS[kind].generator !== "agent" || agent !== "none"),
    { title: "ACE: Generator", placeHolder: "Who attempts the tasks?", ignoreFocusOut: true },
  );
  if (!picked) return false;
  const configuration = vscode.workspace.getConfiguration("ace");
  if (picked.agent === "command") {
    const command = await vscode.window.showInputBox({
      prompt: "A shell command. What it prints is its answer.",
      value: configuration.get("agentCommand"),
      ignoreFocusOut: true,
    });
    if (!command?.trim()) return false;
    await configuration.update("agentCommand", command, vscode.ConfigurationTarget.Global);
  }
  await configuration.update("agent", picked.agent, vscode.ConfigurationTarget.Global);
  return true;
}
