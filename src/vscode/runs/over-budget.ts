// Planning a run, with a way on when the playbook has no room.
import * as vscode from "vscode";
import type { Plan, RunRequest } from "../../app/runs/plan";
import { planRun } from "../../app/runs/planner";
import type { Project } from "../../app/project/project";
import { playbookTokens } from "../../playbook/measure";
import { grouped } from "../../protocol/format";
import type { Session } from "../workspace/session";

/** Gives undefined if the playbook is over budget and the user does not go on. */
export async function planWithinBudget(
  session: Session,
  project: Project,
  request: RunRequest,
): Promise<Plan | undefined> {
  const plan = await vscode.window.withProgress({ location: { viewId: "ace.sidebar" } }, () =>
    planRun(project, request),
  );
  if (!plan.overBudget) return plan;
  return (await resolveBudget(session, project, request, plan.overBudget))
    ? planWithinBudget(session, project, request)
    : undefined;
}

/** Gives true if the run can go on. */
async function resolveBudget(
  session: Session,
  project: Project,
  request: RunRequest,
  problem: string,
): Promise<boolean> {
  const tokens = playbookTokens((await project.readState()).playbook);
  const raised = Math.ceil((tokens * 1.25) / 1000) * 1000;
  const raise = `Raise Budget to ${grouped(raised)}`;
  const canRaise = tokens > project.limits(request.settings.tokenBudget).tokenBudget;
  const actions = ["Tidy…", ...(canRaise ? [raise] : []), ...(request.kind === "teach" ? [] : ["Only Collect Votes"])];
  const action = await vscode.window.showWarningMessage(
    problem,
    { modal: true, detail: "No bullet can be added as it is." },
    ...actions,
  );
  if (action === "Tidy…") void vscode.commands.executeCommand("ace.tidy");
  if (action === "Only Collect Votes") return (request.votesOnly = true);
  if (action !== raise) return false;
  await session.configuration.update("tokenBudget", raised, vscode.ConfigurationTarget.WorkspaceFolder);
  request.settings.tokenBudget = raised;
  return true;
}
