// Records the end of a run whose window was closed, so that the sidebar and History show what it did.
import * as vscode from "vscode";
import { lacksEnd, recordInterruptions } from "../../app";
import { reportErrors } from "../commands/guards";
import type { Sessions } from "../workspace/sessions";

export function registerInterruptions(sessions: Sessions): vscode.Disposable {
  // Each start of a run is seen to once, so that a disk that refuses the record is not asked again and again.
  const seen = new WeakSet<object>();
  return sessions.onDidChange(() => {
    const current = sessions.active?.current;
    if (current?.state !== "ready" || !vscode.workspace.isTrusted) return;
    const fresh = [...current.projectState.ledger.runs.values()].filter((run) => !seen.has(run) && lacksEnd(run));
    if (fresh.length === 0) return;
    for (const run of fresh) seen.add(run);
    void reportErrors("Recording an interrupted run", async () => recordInterruptions(current.project));
  });
}
