import * as vscode from "vscode";
import { buildReport, callsOf, type Prices } from "../../app/runs/report";
import { UserError } from "../../base/errors";
import { ReportIntent, type ReportUpdate } from "../../protocol/report";
import { reportErrors } from "../commands/guards";
import { loadPage } from "./page";
import type { Services } from "../commands/services";

/** Of the last run, unless one is named. */
export async function showReport({ sessions, extensionUri }: Services, wanted?: string): Promise<void> {
  const project = await sessions.requireActive().requireProject();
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
  panel.webview.onDidReceiveMessage((message) =>
    reportErrors(async () => panel.webview.postMessage(await answer(ReportIntent.parse(message), runId))),
  );
  loadPage(panel.webview, extensionUri, "report");
}
