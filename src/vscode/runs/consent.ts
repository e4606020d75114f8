import { once } from "node:events";
import * as vscode from "vscode";
import { codeListing } from "../../app/proposals/harness-views";
import type { Plan } from "../../app/runs/plan";
import { digest } from "../../base/digest";
import type { Edit } from "../../engine/harness/edits";
import { plural } from "../../protocol/format";
import { showText } from "../editor/text-viewer";

/** Commands from a task file are shown before they first run. */
export async function consentToRun({ commands = [], kind, resumes }: Plan, memory: vscode.Memento): Promise<boolean> {
  const agreed = new Set(memory.get<string[]>("commands"));
  // The user has just typed those that try commits, unless they come from stored state.
  const unseen = kind === "mine" && !resumes ? [] : commands.filter((command) => !agreed.has(digest(command)));
  if (unseen.length === 0) return true;
  const question = `Run ${plural(unseen.length, "command")} from this workspace? They run as you, in copies of the workspace.`;
  // Escaped, so that no line break or hidden character can disguise one.
  const listed = unseen
    .map((command) =>
      JSON.stringify(command)
        .slice(1, -1)
        .replaceAll('\\"', '"')
        .replace(/\p{Cf}/gu, "\uFFFD"),
    )
    .join("\n");
  const fitsDialog = listed.length < 1000 && unseen.length <= 12;
  if (!fitsDialog) await showText("Commands", listed);
  if (!(await vscode.window.showWarningMessage(question, fitsDialog ? { modal: true, detail: listed } : {}, "Run")))
    return false;
  await memory.update("commands", [...agreed, ...unseen.map((command) => digest(command))]);
  return true;
}

/** Not modal, so that the code can be read. */
export async function consentToCode(edits: Edit[], signal: AbortSignal): Promise<boolean> {
  await showText("Code to Approve", codeListing(edits));
  const question = `The model wrote ${plural(edits.length, "file")} of code, shown in the editor. Run it as you, in copies of the workspace?`;
  const answer = await Promise.race([
    vscode.window.showWarningMessage(question, "Approve", "Refuse"),
    once(signal, "abort"),
  ]);
  signal.throwIfAborted();
  return answer === "Approve";
}
