import * as vscode from "vscode";

const WALKTHROUGH = "ace-playbook.ace-playbook#start";

/**
 * VS Code reads extensions' walkthroughs only when something first uses its walkthrough service, and a page that opens
 * in that same moment shows VS Code's own. A command about a step that does not exist starts the service, and then fails.
 */
const loadWalkthroughs = (): Thenable<unknown> =>
  vscode.commands.executeCommand("welcome.markStepIncomplete", `${WALKTHROUGH}#none`).then(undefined, () => undefined);

export async function openWalkthrough(): Promise<void> {
  await loadWalkthroughs();
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", WALKTHROUGH);
}
