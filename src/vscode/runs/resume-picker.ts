// Offering the runs that were left unfinished.
import * as vscode from "vscode";
import { unfinishedRuns, type ProjectState } from "../../app";
import { UserError } from "../../base/errors";
import { describeOutcome, describeUsage } from "../../protocol/run-wording";
import type { PastRun, RunKind } from "../../protocol/views";
import type { Session } from "../workspace/session";
import type { SourceItem } from "./source-picker";

const itemOf = (run: Omit<PastRun, "stale">): vscode.QuickPickItem & { id: string } => ({
  id: run.id,
  label: "$(debug-continue) Resume",
  description: describeOutcome(run),
  detail: `Started ${new Date(run.at).toLocaleString()} · ${describeUsage(run.usage)} so far`,
});

/** Rows for the source picker of the command that starts `kind`. */
export function resumeItems({ current }: Session, kind: RunKind): SourceItem[] {
  return (current.state === "ready" ? unfinishedRuns(current.projectState, kind) : []).map((run) => ({
    ...itemOf(run),
    choose: () => Promise.resolve(void vscode.commands.executeCommand("ace.resume", { id: run.id })),
  }));
}

/** Gives a run's id. It asks only if there are several. */
export async function pickUnfinished(state: ProjectState): Promise<string | undefined> {
  const items = unfinishedRuns(state).map(itemOf);
  if (!items[0]) throw new UserError("There is no unfinished run to resume.");
  const options = { title: "ACE: Resume Run", placeHolder: "Which run should go on?", matchOnDescription: true };
  return (items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, options))?.id;
}
