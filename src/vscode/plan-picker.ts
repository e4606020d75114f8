// Shows what a run will do, lets the user change it, and gets their go-ahead.
import * as vscode from "vscode";
import { planRun, type Plan, type RunRequest } from "../app/plan";
import type { Project } from "../app/project";
import { playbookTokens } from "../playbook/measure";
import { grouped, plural } from "../protocol/format";
import type { Keys } from "./keys";
import { chooseModel } from "./model-picker";
import { configuredModel, modelNames, type ModelChoice } from "./model-settings";
import type { Session } from "./session";
import { pickSource, sourceLabel } from "./source-picker";

interface Row extends vscode.QuickPickItem {
  /** Changes the request. A row without it starts the run. */
  adjust?: () => unknown;
}

const MODES = {
  offline: "Keep the version that scores best on the dev tasks",
  online: "Score each task in order, then learn from it",
};

export async function requireModel(keys: Keys): Promise<ModelChoice | undefined> {
  return configuredModel() ?? ((await chooseModel(keys)) ? configuredModel() : undefined);
}

export async function confirmPlan(
  session: Session,
  project: Project,
  kind: RunRequest["kind"],
  keys: Keys,
): Promise<Plan | undefined> {
  const source = await pickSource(project.root, true);
  if (!source) return undefined;
  const request: RunRequest = { kind, source, settings: session.settings, votesOnly: false };
  for (;;) {
    const plan = await planRun(project, request);
    const model = await requireModel(keys);
    if (!model) return undefined;
    if (plan.overBudget && !plan.votesOnly) {
      if (!(await resolveBudget(session, project, request, plan.overBudget))) return undefined;
      continue;
    }
    const title = `ACE: ${kind === "evolve" ? "Evolve" : "Evaluate"} ${project.file.name}`;
    const placeHolder = `Nothing in ${project.file.name} changes until you accept it`;
    const row = await vscode.window.showQuickPick(rowsOf(plan, request, model, project, keys), {
      title,
      placeHolder,
      ignoreFocusOut: true,
    });
    if (!row?.adjust) return row && plan;
    await row.adjust();
  }
}

function rowsOf(plan: Plan, request: RunRequest, model: ModelChoice, project: Project, keys: Keys): Row[] {
  const { settings } = request;
  const learning: Row[] = [
    {
      label: `$(git-compare) Mode: ${settings.mode}`,
      description: MODES[settings.mode],
      adjust: () => (settings.mode = settings.mode === "offline" ? "online" : "offline"),
    },
    {
      label: `$(tag) Expected answers: ${settings.labels ? "shown to" : "withheld from"} the Reflector`,
      adjust: () => (settings.labels = !settings.labels),
    },
  ];
  return [
    {
      label: plan.votesOnly ? "$(play) Start, collecting votes only" : "$(play) Start",
      description: `about ${plural(plan.calls, "model call")}`,
      detail: plan.summary,
    },
    ...plan.notes.map((note) => ({ label: `$(info) ${note}`, adjust: () => undefined })),
    { label: "change", kind: vscode.QuickPickItemKind.Separator },
    {
      label: `$(checklist) Tasks: ${sourceLabel(request.source)}`,
      adjust: async () => (request.source = (await pickSource(project.root, false)) ?? request.source),
    },
    {
      label: `$(hubot) Model: ${modelNames(model).join(", ")}`,
      description: new URL(model.baseUrl).host,
      adjust: () => chooseModel(keys),
    },
    ...(plan.kind === "evolve" ? learning : []),
  ];
}

/** Gives true if the run can go on. */
async function resolveBudget(
  session: Session,
  project: Project,
  request: RunRequest,
  problem: string,
): Promise<boolean> {
  const tokens = playbookTokens((await project.snapshot()).playbook);
  const raised = Math.ceil((tokens * 1.25) / 1000) * 1000;
  const raise = `Raise Budget to ${grouped(raised)}`;
  const canRaise = tokens > project.limits(request.settings.tokenBudget).tokenBudget;
  const actions = ["Prune…", ...(canRaise ? [raise] : []), "Only Collect Votes"];
  const action = await vscode.window.showWarningMessage(
    problem,
    { modal: true, detail: "No bullet can be added as it is." },
    ...actions,
  );
  if (action === "Prune…") void vscode.commands.executeCommand("ace.prune");
  if (action === "Only Collect Votes") return (request.votesOnly = true);
  if (action !== raise) return false;
  await session.configuration.update("tokenBudget", raised, vscode.ConfigurationTarget.WorkspaceFolder);
  request.settings.tokenBudget = raised;
  return true;
}
