import * as vscode from "vscode";
import { buildReport, callsOf, describeRun, type Prices } from "../../app";
import { UserError } from "../../base/errors";
import { ReportIntent, type ReportUpdate } from "../../protocol/report";
import { reportErrors } from "../commands/guards";
import { loadPage } from "./page";
import type { Services } from "../commands/services";

/** Of the last run, unless one is named. */
export async function showReport({ sessions, extensionUri }: Services, wanted?: string): Promise<void> {
  const session = sessions.requireActive();
  const project = await session.requireProject();
  const runId = wanted ?? [...(await project.ledger.read()).runs.keys()].at(-1);
  if (!runId) throw new UserError("There has been no run yet.");
  const panel = vscode.window.createWebviewPanel("ace.report", "Run Report", vscode.ViewColumn.Active, {
    enableFindWidget: true,
  });
  const prices = vscode.workspace.getConfiguration("ace").get<Prices>("prices");

  async function answer(intent: ReportIntent, id: string): Promise<ReportUpdate> {
    if (intent.type === "ready") return { type: "report", report: await buildReport(project, id, prices) };
    return { type: "calls", key: intent.key, calls: await callsOf(project, id, intent.key) };
  }
  const reply = async (message: unknown): Promise<boolean> =>
    panel.webview.postMessage(await answer(ReportIntent.parse(message), runId));

  // A report that stays open follows its run to its end, and through a resume.
  const outcomeNow = (): string | undefined => {
    const run = session.current.state === "ready" ? session.current.projectState.ledger.runs.get(runId) : undefined;
    return run && describeRun(run).outcome;
  };
  let shown = outcomeNow();
  const following = sessions.onDidChange(() => {
    const outcome = outcomeNow();
    if (outcome && outcome !== shown) void reportErrors("In the report", () => reply({ type: "ready" }));
    shown = outcome;
  });
  panel.onDidDispose(() => void following.dispose());
  loadPage(panel.webview, extensionUri, "report", reply);
}
