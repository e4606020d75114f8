// ACE: Evolve, Evaluate and Resume. Loaded on first use, with the engine and the task readers.
import * as vscode from "vscode";
import { requestToResume } from "../app/past-runs";
import { planRun, type Plan, type RunRequest } from "../app/plan";
import type { Project } from "../app/project";
import { executeRun } from "../app/run";
import { requireTrust } from "./guards";
import { connect, modelNames } from "./model-settings";
import { confirmPlan, requireModel } from "./plan-picker";
import type { Services } from "./services";
import type { Session } from "./session";

export function startRun(services: Services, kind: RunRequest["kind"]): Promise<void> {
  return runPlan(services, (session, project) => confirmPlan(session, project, kind, services.keys));
}

export function resumeRun(services: Services): Promise<void> {
  return runPlan(services, async (session, project) => {
    const request = requestToResume(await project.snapshot());
    const { spendingCap, tokenBudget } = session.settings;
    return planRun(project, { ...request, settings: { ...request.settings, spendingCap, tokenBudget } });
  });
}

async function runPlan(
  { sessions, runner, keys }: Services,
  makePlan: (session: Session, project: Project) => Promise<Plan | undefined>,
): Promise<void> {
  requireTrust();
  runner.assertIdle();
  const session = sessions.requireActive();
  const project = await session.requireProject();
  const plan = await makePlan(session, project);
  const choice = plan && (await requireModel(keys));
  if (!choice) return;
  const model = await connect(choice, keys);
  await runner.run(session, (controls) =>
    executeRun(project, plan, { ...controls, model, modelNames: modelNames(choice), confirmPerfectDev }),
  );
}

async function confirmPerfectDev(): Promise<boolean> {
  const detail = "No version can score higher, so this run could not show that any proposal helps.";
  return Boolean(
    await vscode.window.showWarningMessage(
      "The file already gets every dev task right.",
      { modal: true, detail },
      "Learn Anyway",
    ),
  );
}
