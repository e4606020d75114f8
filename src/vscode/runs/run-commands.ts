// The commands that call a model. Loaded on first use, with the engine and the readers.
import { realpath } from "node:fs/promises";
import * as vscode from "vscode";
import { requestToResume } from "../../app/runs/past-runs";
import type { Plan, RunRequest } from "../../app/runs/plan";
import { planRun } from "../../app/runs/planner";
import { NO_MODEL } from "../../app/runs/models";
import { plural } from "../../protocol/format";
import { Project } from "../../app/project/project";
import { executeRun, type RunEnd } from "../../app/runs/run";
import { plannedFile } from "../../app/project/planned-files";
import { fileToPlan, type Purpose } from "../../app/runs/new-file";
import { consentToCode, consentToRun } from "./consent";
import { editorDocuments } from "../workspace/documents";
import { requireTrust } from "../commands/guards";
import { configuredAgent, connectTo } from "../models/model-settings";
import { planWithinBudget } from "./over-budget";
import { confirmPlan, requireModel } from "./plan-picker";
import { consentToSend } from "./send-consent";
import type { Services } from "../commands/services";
import type { Session } from "../workspace/session";
import { pickSource, whileLooking } from "./source-picker";

/** The session's project, or in a folder with no instruction file, one whose first acceptance creates it. */
async function projectFor(session: Session, purpose: Purpose): Promise<Project> {
  await session.refresh({ relocate: true });
  if (!session.hasNoFile) return session.requireProject();
  const root = await realpath(session.folder.uri.fsPath);
  const file = plannedFile(root, await whileLooking(() => fileToPlan(root, purpose)));
  return new Project(root, file, editorDocuments, () => session.noteChange());
}

function beginCommand({ sessions, runner, questions }: Services): Session {
  requireTrust();
  runner.assertIdle();
  questions.dismiss();
  return sessions.requireActive();
}

export async function evolve(services: Services): Promise<unknown> {
  const session = beginCommand(services);
  const choice = await pickSource(await projectFor(session, { kind: "study", source: {} }), "evolve", true);
  if (!choice) return undefined;
  const request = { ...choice, settings: session.settings, votesOnly: false };
  const plan = await confirmPlan(session, (purpose) => projectFor(session, purpose), request, services.keys);
  return plan && carryOut(services, session, await projectFor(session, plan), plan);
}

/** `extra` adds to the source that the user picks. */
export function startRun(
  services: Services,
  kind: RunRequest["kind"],
  extra: RunRequest["source"] = {},
): Promise<unknown> {
  return runPlan(services, async (session, project) => {
    const choice = await pickSource(project, kind, true);
    if (!choice) return undefined;
    const request = { ...choice, source: { ...choice.source, ...extra }, settings: session.settings, votesOnly: false };
    return confirmPlan(session, () => project, request, services.keys);
  });
}

export function resumeRun(services: Services): Promise<unknown> {
  return runPlan(services, async (session, project) => {
    const request = requestToResume(await project.readState());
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

export async function teach(services: Services): Promise<unknown> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor?.document.getText(editor.selection).trim();
  const session = beginCommand(services);
  const note = await vscode.window.showInputBox({
    title: "ACE: Teach",
    prompt: selection
      ? "What should the agent learn from the selected text? Leave this empty if it speaks for itself."
      : "What should the agent do differently?",
    placeHolder: selection ? undefined : "We use pnpm here, never npm",
    ignoreFocusOut: true,
  });
  if (note === undefined) return undefined;
  const project = await projectFor(session, { kind: "teach", source: {} });
  const request: RunRequest = {
    kind: "teach",
    source: { note, selection },
    settings: session.settings,
    votesOnly: false,
  };
  return carryOut(services, session, project, await planWithinBudget(session, project, request));
}

export async function runPlan(
  services: Services,
  makePlan: (session: Session, project: Project) => Promise<Plan | undefined>,
): Promise<RunEnd | undefined> {
  const session = beginCommand(services);
  const project = await session.requireProject();
  return carryOut(services, session, project, await makePlan(session, project));
}

async function carryOut(
  services: Services,
  session: Session,
  project: Project,
  proposed?: Plan,
): Promise<RunEnd | undefined> {
  const { runner, keys, memory } = services;
  if (!proposed) return undefined;
  const choice = proposed.roles.length > 0 && (await requireModel(keys, proposed.roles));
  if (choice === undefined) return undefined;
  const connection = choice ? await connectTo(choice, proposed.roles, keys) : NO_MODEL;
  const plan = await consentToSend(services, project, proposed, connection.destination);
  if (!plan || !(await consentToRun(plan, memory))) return undefined;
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
