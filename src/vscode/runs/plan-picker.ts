// Shows what a run will do, lets the user change it, and gets their go-ahead.
import * as vscode from "vscode";
import { agentName } from "../../agents/clis";
import { RUN_KINDS, type FrontEnd, type Plan, type Project, type RunRequest } from "../../app";
import { namesFor } from "../../models/choice";
import type { Role } from "../../engine/ports";
import { plural } from "../../protocol/format";
import { chooseAgent } from "../models/agent-picker";
import { conversationRows, type Row } from "./conversation-rows";
import type { Keys } from "../models/keys";
import { withoutLinks } from "../editor/markdown";
import { chooseModel } from "../models/model-picker";
import { configuredModel, type ModelChoice } from "../models/model-settings";
import { pickSource, sourceLabel } from "./source-picker";
import { showText } from "../editor/text-viewer";

const MODES = {
  offline: "Keep the version that scores best on the dev tasks",
  online: "Score each task in order, then learn from it",
};

export async function requireModel(keys: Keys, roles: Role[]): Promise<ModelChoice | undefined> {
  return configuredModel(roles) ?? ((await chooseModel(keys)) ? configuredModel(roles) : undefined);
}

export function planPicker(keys: Keys): FrontEnd["review"] {
  let hasAskedForAgent = false;
  return async (plan, request, project) => {
    // With no new conversation, the user may still want another source, or a second reading.
    if (plan.calls === 0 && !plan.sources) {
      void vscode.window.showInformationMessage(withoutLinks([plan.summary, ...plan.notes].join(" ")));
      return "cancel";
    }
    // A task with a check is nearly always meant for an agent.
    if (plan.commands && !plan.agent && !hasAskedForAgent) {
      hasAskedForAgent = true;
      return (await chooseAgent(request.kind)) ? "changed" : "cancel";
    }
    const model = plan.roles.length > 0 && (await requireModel(keys, plan.roles));
    if (model === undefined) return "cancel";
    const row = await vscode.window.showQuickPick(rowsOf(plan, request, model, project, keys), {
      title: `ACE: ${RUN_KINDS[plan.kind].title} ${project.file.name}`,
      placeHolder: promiseOf(plan, project),
      ignoreFocusOut: true,
    });
    if (!row?.adjust) return row ? "start" : "cancel";
    await row.adjust();
    return "changed";
  };
}

function promiseOf({ kind, calls, summary }: Plan, { file }: Project): string {
  if (calls === 0) return summary;
  if (RUN_KINDS[kind].onlyScores) return "This only measures, and changes nothing";
  return file.isPlanned
    ? `${file.name} is created only when you accept a proposal`
    : `Nothing in ${file.name} changes until you accept it`;
}

async function changeSource(project: Project, request: RunRequest): Promise<void> {
  const choice = await pickSource(project, request.kind);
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
  const { generator, learns } = RUN_KINDS[plan.kind];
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
    ...(!generator
      ? []
      : [
          {
            label: `$(terminal) Generator: ${plan.agent ? agentName(plan.agent) : "a model"}`,
            description: plan.agent ? undefined : "or choose a coding agent",
            adjust: () => chooseAgent(request.kind),
          },
        ]),
    ...(model ? [modelRow(model, plan, keys)] : []),
    ...(learns && generator ? learning : []),
    ...(plan.sources ? conversationRows(plan, request, project) : []),
    ...(plan.preview
      ? [{ label: "$(eye) Preview what is sent", adjust: () => showText("Preview", plan.preview!()) }]
      : []),
  ];
}
