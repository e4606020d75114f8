import * as vscode from "vscode";
import type { Plan } from "../app/plan";
import { showText } from "./text-viewer";

/** Asks once for each workspace, destination and kind of private text. */
export async function consentToSend(
  { preview, kind }: Plan,
  destination: string,
  memory: vscode.Memento,
): Promise<boolean> {
  const key = `consent ${kind} ${destination}`;
  if (!preview || memory.get(key)) return true;
  const question = `Send ${kind === "teach" ? "your note and instruction file" : "excerpts of your conversations"} to ${destination}?`;
  const detail = "What looks like a secret is removed first. You are asked once for this workspace and destination.";
  let answer: string | undefined = await vscode.window.showInformationMessage(
    question,
    { modal: true, detail },
    "Send",
    "Preview",
  );
  if (answer === "Preview") {
    await showText("Preview", preview);
    // Not modal, so that the preview can be read.
    answer = await vscode.window.showWarningMessage(question, "Send", "Cancel");
  }
  if (answer === "Send") await memory.update(key, true);
  return answer === "Send";
}
