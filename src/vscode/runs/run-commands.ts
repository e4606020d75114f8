// The commands that call a model. Loaded on first use, with the engine and the readers.
import * as vscode from "vscode";
import { requestToResume, RUN_KINDS, type Project, type Purpose, type RunRequest } from "../../app";
import { plural } from "../../protocol/format";
import type { Services } from "../commands/services";
import { chooseAgent } from "../models/agent-picker";
import { configuredAgent } from "../models/model-settings";
import { beginCommand, projectOrPlanned } from "./front-end";
import { planPicker } from "./plan-picker";
import { pickUnfinished, resumeItems } from "./resume-picker";
import { pickSource } from "./source-picker";

export async function evolve(services: Services): Promise<unknown> {
  const { session, request, start } = beginCommand(services);
  const projectFor = (purpose: Purpose): Promise<Project> => projectOrPlanned(session, purpose);
  const project = await projectFor({ kind: "study", source: {} });
  const choice = await pickSource(project, "evolve", { takeOnlyOne: true, first: resumeItems(session, "evolve") });
  return choice && start(request(choice.kind, choice.source), { projectFor, review: planPicker(services.keys) });
}

/** `subject` is what a proof measures. */
export async function runOnTasks(services: Services, kind: RunRequest["kind"], subject?: string): Promise<unknown> {
  const { session, request, start } = beginCommand(services);
  const project = await session.requireProject();
  // An unfinished run may be on another subject than the one that the user has just named.
  const first = subject === undefined ? resumeItems(session, kind) : [];
  const choice = await pickSource(project, kind, { takeOnlyOne: true, first });
  if (!choice) return undefined;
  if (RUN_KINDS[kind].generator === "agent" && !configuredAgent() && !(await chooseAgent(kind))) return undefined;
  return start(request(choice.kind, { ...choice.source, subject }), { review: planPicker(services.keys) });
}

/** With no `id`, the user picks among the unfinished runs. */
export async function resume(services: Services, id?: string): Promise<unknown> {
  const { session, start } = beginCommand(services);
  const state = await (await session.requireProject()).readState();
  const chosen = id ?? (await pickUnfinished(state));
  return chosen && start(requestToResume(state, { id: chosen, limits: () => session.settings }));
}

export function tidy(services: Services): Promise<unknown> {
  const { request, start } = beginCommand(services);
  return start(request("tidy", {}), {
    async review({ calls, summary }, { source }, { file }) {
      if (calls === 0) return "start";
      const items = [
        { label: "$(play) Start", description: `up to ${plural(calls, "model call")}`, detail: summary },
        { label: "$(play) Start without a model", detail: "Only exact repeats and bullets to retire." },
      ];
      const picked = await vscode.window.showQuickPick(items, {
        title: `ACE: Tidy ${file.name}`,
        placeHolder: "You review each suggestion",
      });
      if (picked !== items[1]) return picked ? "start" : "cancel";
      source.model = "none";
      return "changed";
    },
  });
}

export function promote(services: Services, line: number): Promise<unknown> {
  const { request, start } = beginCommand(services);
  return start(request("promote", { line: String(line) }));
}

export async function teach(services: Services): Promise<unknown> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor?.document.getText(editor.selection).trim();
  const { session, request, start } = beginCommand(services);
  const note = await vscode.window.showInputBox({
    title: "ACE: Teach",
    prompt: selection
      ? "What should the agent learn from the selected text? Leave this empty if it speaks for itself."
      : "What should the agent do differently?",
    placeHolder: selection ? undefined : "We use pnpm here, never npm",
    ignoreFocusOut: true,
  });
  if (note === undefined) return undefined;
  const teaching = request("teach", { note, selection });
  const project = await projectOrPlanned(session, teaching);
  return start(teaching, { projectFor: () => project });
}
