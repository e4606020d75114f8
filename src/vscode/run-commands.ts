// The commands that call a model. Loaded on first use, with the engine and the readers.
import * as vscode from "vscode";
import { requestToResume } from "../app/past-runs";
import type { Plan, RunRequest } from "../app/plan";
import { planRun } from "../app/planner";
import { NO_MODEL } from "../app/models";
import { plural } from "../protocol/format";
import type { Project } from "../app/project";
import { executeRun, type RunEnd } from "../app/run";
import { consentToCode, consentToRun, consentToSend } from "./consent";
import { requireTrust } from "./guards";
import { configuredAgent, connectTo } from "./model-settings";
import { planWithinBudget } from "./over-budget";
import { confirmPlan, requireModel } from "./plan-picker";
import type { Services } from "./services";
import type { Session } from "./session";
import { pickSource } from "./source-picker";

/** `extra` adds to the source that the user picks. */
export function startRun(
  services: Services,
  kind: RunRequest["kind"],
  extra: RunRequest["source"] = {},
): Promise<unknown> {
  return runPlan(services, async (session, project) => {
    const choice = await pickSource(project, kind, true);
    return (
      choice &&
      confirmPlan(
        session,
        project,
        { ...choice, source: { ...choice.source, ...extra }, settings: session.settings, votesOnly: false },
        services.keys,
      )
    );
  });
}

export function resumeRun(services: Services): Promise<unknown> {
  return runPlan(services, async (session, project) => {
    const request = requestToResume(await project.snapshot());
    const { spendingCap, tokenBudget } = session.settings;
    return planWithinBudget(session, project, {
      ...request,
      agent: configuredAgent(),
      settings: { ...request.settings, spendingCap, tokenBudget },
    });
  });
}

export function tidy(services: Services): Promise<unknown> {
  return runPlan(services, async (session, project) => {
    const planWith = (source: RunRequest["source"]): Promise<Plan> =>
      planRun(project, { kind: "tidy", source, settings: session.settings, votesOnly: false });
    const plan = await planWith({});
    if (plan.calls === 0) return plan;
    const items = [
      { label: "$(play) Start", description: `up to ${plural(plan.calls, "model call")}`, detail: plan.summary },
      { label: "$(play) Start without a model", detail: "Only exact repeats and bullets to retire." },
    ];
    const picked = await vscode.window.showQuickPick(items, {
      title: `ACE: Tidy ${project.file.name}`,
      placeHolder: "You review each suggestion",
    });
    return picked && (picked === items[0] ? plan : planWith({ model: "none" }));
  });
}

export function promote(services: Services, line: number): Promise<unknown> {
  return runPlan(services, (session, project) =>
    planRun(project, { kind: "promote", source: { line: String(line) }, settings: session.settings, votesOnly: false }),
  );
}

export function teach(services: Services): Promise<unknown> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor?.document.getText(editor.selection).trim();
  return runPlan(services, async (session, project) => {
    const note = await vscode.window.showInputBox({
      title: "ACE: Teach",
      prompt: selection
        ? "What should the agent learn from the selected text? Leave this empty if it speaks for itself."
        : "What should the agent do differently?",
      placeHolder: selection ? undefined : "We use pnpm here, never npm",
      ignoreFocusOut: true,
    });
    if (note === undefined) return undefined;
    return planWithinBudget(session, project, {
      kind: "teach",
      source: { note, selection },
      settings: session.settings,
      votesOnly: false,
    });
  });
}

export async function runPlan(
  { sessions, runner, keys, memory }: Services,
  makePlan: (session: Session, project: Project) => Promise<Plan | undefined>,
): Promise<RunEnd | undefined> {
  requireTrust();
  runner.assertIdle();
  const session = sessions.requireActive();
  const project = await session.requireProject();
  const plan = await makePlan(session, project);
  if (!plan) return undefined;
  const choice = plan.roles.length > 0 && (await requireModel(keys, plan.roles));
  if (choice === undefined) return undefined;
  const connection = choice ? await connectTo(choice, plan.roles, keys) : NO_MODEL;
  if (!(await consentToSend(plan, connection.destination, memory))) return undefined;
  if (!(await consentToRun(plan, memory))) return undefined;
  return runner.run(session, (controls) =>
    executeRun(project, plan, {
      ...controls,
      ...connection,
      confirmPerfectDev,
      approveCode: (edits) => consentToCode(edits, controls.signal),
    }),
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
