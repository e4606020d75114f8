// Shows what a run will do, lets the user change it, and gets their go-ahead.
import * as vscode from "vscode";
import { AGENT_NAMES } from "../../agents/clis";
import { namesFor } from "../../app/runs/models";
import type { Plan, RunRequest } from "../../app/runs/plan";
import type { Project } from "../../app/project/project";
import type { Role } from "../../engine/ports";
import { plural } from "../../protocol/format";
import { chooseAgent } from "../models/agent-picker";
import { conversationRows, type Row } from "./conversation-rows";
import type { Keys } from "../models/keys";
import { withoutLinks } from "../editor/markdown";
import { chooseModel } from "../models/model-picker";
import { configuredAgent, configuredModel, type ModelChoice } from "../models/model-settings";
import { planWithinBudget } from "./over-budget";
import type { Session } from "../workspace/session";
import { onlyScores, pickSource, sourceLabel } from "./source-picker";
import { showText } from "../editor/text-viewer";

const MODES = {
  offline: "Keep the version that scores best on the dev tasks",
  online: "Score each task in order, then learn from it",
};

const TITLES: Partial<Record<RunRequest["kind"], string>> = {
  evaluate: "Evaluate",
  prove: "Prove Bullet in",
  harness: "Evolve the Harness of",
};

export async function requireModel(keys: Keys, roles: Role[]): Promise<ModelChoice | undefined> {
  return configuredModel(roles) ?? ((await chooseModel(keys)) ? configuredModel(roles) : undefined);
}

/** In a folder with no instruction file, the project depends on the source and the agent. */
export async function confirmPlan(
  session: Session,
  projectFor: (request: RunRequest) => Promise<Project> | Project,
  request: RunRequest,
  keys: Keys,
): Promise<Plan | undefined> {
  if (request.kind === "harness" && !configuredAgent() && !(await chooseAgent(request.kind))) return undefined;
  for (let hasAskedForAgent = false; ;) {
    request.agent = request.kind === "study" ? undefined : configuredAgent();
    const project = await projectFor(request);
    const plan = await planWithinBudget(session, project, request);
    // With nothing new, the user may still want another source, or a second reading.
    if (plan?.calls === 0 && plan.kind !== "study")
      return void vscode.window.showInformationMessage(withoutLinks([plan.summary, ...plan.notes].join(" ")));
    if (!plan) return undefined;
    // A task with a check is nearly always meant for an agent.
    if (plan.commands && !plan.agent && !hasAskedForAgent) {
      hasAskedForAgent = true;
      if (await chooseAgent(request.kind)) continue;
      return undefined;
    }
    const model = plan.roles.length > 0 && (await requireModel(keys, plan.roles));
    if (model === undefined) return undefined;
    const title = `ACE: ${TITLES[plan.kind] ?? "Evolve"} ${project.file.name}`;
    const placeHolder = promiseOf(plan, project);
    const row = await vscode.window.showQuickPick(rowsOf(plan, request, model, project, keys), {
      title,
      placeHolder,
      ignoreFocusOut: true,
    });
    if (!row?.adjust) return row && plan;
    await row.adjust();
  }
}

function promiseOf({ kind, calls, summary }: Plan, { file }: Project): string {
  if (calls === 0) return summary;
  if (onlyScores(kind)) return "This only measures, and changes nothing";
  return file.isPlanned
    ? `${file.name} is created only when you accept a proposal`
    : `Nothing in ${file.name} changes until you accept it`;
}

async function changeSource(project: Project, request: RunRequest): Promise<void> {
  const choice = await pickSource(project, request.kind, false);
  if (choice)
    Object.assign(request, { kind: choice.kind, source: { ...choice.source, subject: request.source.subject } });
}

const modelRow = ({ names, baseUrl, provider }: ModelChoice, { roles }: Plan, keys: Keys): Row => ({
  label: `$(hubot) Model: ${[...new Set(Object.values(namesFor(names, roles)))].join(", ")}`,
  description: baseUrl ? new URL(baseUrl).host : provider,
  adjust: () => chooseModel(keys),
});

function rowsOf(plan: Plan, request: RunRequest, model: ModelChoice | false, project: Project, keys: Keys): Row[] {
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
  const start: Row = {
    label: plan.votesOnly ? "$(play) Start, collecting votes only" : "$(play) Start",
    description: `about ${plural(plan.calls, plan.agent ? "call" : "model call")}`,
    detail: plan.summary,
  };
  return [
    ...(plan.calls > 0 ? [start] : []),
    ...plan.notes.map((note) => ({ label: `$(info) ${note}`, adjust: () => undefined })),
    { label: "change", kind: vscode.QuickPickItemKind.Separator },
    { label: `$(checklist) Source: ${sourceLabel(request)}`, adjust: () => changeSource(project, request) },
    ...(plan.kind === "study"
      ? []
      : [
          {
            label: `$(terminal) Generator: ${plan.agent ? AGENT_NAMES[plan.agent.agent] : "a model"}`,
            description: plan.agent ? undefined : "or choose a coding agent",
            adjust: () => chooseAgent(request.kind),
          },
        ]),
    ...(model ? [modelRow(model, plan, keys)] : []),
    ...(plan.kind === "evolve" ? learning : []),
    ...(plan.kind === "study" ? conversationRows(plan, request, project) : []),
    ...(plan.preview
      ? [{ label: "$(eye) Preview what is sent", adjust: () => showText("Preview", plan.preview!()) }]
      : []),
  ];
}
