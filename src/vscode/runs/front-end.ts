// The editor as a run's front end.
import { realpath } from "node:fs/promises";
import * as vscode from "vscode";
import {
  fileToPlan,
  plannedFile,
  Project,
  startRun,
  type Consents,
  type FrontEnd,
  type Purpose,
  type RunEnd,
  type RunRequest,
} from "../../app";
import { requireTrust } from "../commands/guards";
import type { Services } from "../commands/services";
import { showText } from "../editor/text-viewer";
import { configuredAgent, connectTo } from "../models/model-settings";
import type { Dialogue } from "../views/questions";
import { editorDocuments } from "../workspace/documents";
import type { Session } from "../workspace/session";
import { requireModel } from "./plan-picker";
import { sidebarQuestions } from "./sidebar-questions";
import { whileLooking } from "./source-picker";

/** What a command does in its own way. Unset, it needs an instruction file, and starts without showing a plan. */
export type Manner = Partial<Pick<FrontEnd, "projectFor" | "review">>;

export interface RunCommand {
  session: Session;
  /** A request for a new run, with the settings as they are now. */
  request(kind: RunRequest["kind"], source: RunRequest["source"]): RunRequest;
  start(request: RunRequest, manner?: Manner): Promise<RunEnd | undefined>;
}

/** Every command that starts a run begins here. It withdraws the question that an earlier one left open. */
export function beginCommand(services: Services): RunCommand {
  requireTrust();
  services.runner.assertIdle();
  const dialogue = services.questions.begin();
  const session = services.sessions.requireActive();
  return {
    session,
    request: (kind, source) => ({ kind, source, settings: session.settings, votesOnly: false }),
    start: (request, manner) =>
      startRun(request, { ...editorFrontEnd(services, session, dialogue), ...manner }).finally(dialogue.withdraw),
  };
}

/** The session's project, or in a folder with no instruction file, one whose first acceptance creates it. */
export async function projectOrPlanned(session: Session, purpose: Purpose): Promise<Project> {
  await session.refresh({ relocate: true });
  if (!session.hasNoFile) return session.requireProject();
  const root = await realpath(session.folder.uri.fsPath);
  const file = plannedFile(root, await whileLooking(() => fileToPlan(root, purpose)));
  return new Project(root, file, editorDocuments, () => session.noteChange());
}

function editorFrontEnd({ runner, keys, memory }: Services, session: Session, dialogue: Dialogue): FrontEnd {
  return {
    questions: sidebarQuestions(dialogue, session),
    consents: consentsIn(memory),
    projectFor: () => session.requireProject(),
    agent: configuredAgent,
    whilePlanning(planning) {
      // The command reports a failure.
      void vscode.window.withProgress({ location: { viewId: "ace.sidebar" } }, () => planning.catch(() => undefined));
    },
    review: () => Promise.resolve("start"),
    async connect(roles) {
      const choice = await requireModel(keys, roles);
      return choice && connectTo(choice, roles, keys);
    },
    showPreview: (text) => showText("Preview", text),
    async supervise(work) {
      dialogue.withdraw();
      return dialogue.isOver()
        ? undefined
        : runner.run(session, (controls) => work(controls).finally(dialogue.withdraw));
    },
  };
}

/** A consent to send is a key of its own, and those to commands are one list. */
function consentsIn(memory: vscode.Memento): Consents {
  const commands = new Set(memory.get<string[]>("commands"));
  return {
    has: (subject, key) => (subject === "commands" ? commands.has(key) : Boolean(memory.get(key))),
    async add(subject, keys) {
      if (subject === "commands") await memory.update("commands", [...commands, ...keys]);
      else for (const key of keys) await memory.update(key, true);
    },
  };
}
