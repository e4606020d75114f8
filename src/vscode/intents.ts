// What each thing that the user does in the sidebar leads to.
import * as vscode from "vscode";
import { accept, reject, restore, type Acceptance } from "../app/decisions";
import type { Project } from "../app/project";
import { OverFileLimit } from "../app/write";
import type { Intent, Update } from "../protocol/messages";
import { revealLine } from "./documents";
import { openExcerpt } from "./excerpts";
import { change } from "./guards";
import type { Sessions } from "./sessions";

export async function acceptWithConsent(project: Project, chosen: Acceptance[] | "all"): Promise<void> {
  try {
    await accept(project, chosen);
  } catch (error) {
    if (!(error instanceof OverFileLimit)) throw error;
    if (await vscode.window.showWarningMessage(error.message, { modal: true }, "Accept Anyway"))
      await accept(project, chosen, true);
  }
}

export async function carryOut(intent: Exclude<Intent, { type: "ready" }>, sessions: Sessions): Promise<Update | void> {
  if (intent.type === "command") return vscode.commands.executeCommand(`ace.${intent.name}`).then(() => undefined);
  const session = sessions.requireActive();
  switch (intent.type) {
    case "inspect": {
      const { proposalDetails } = await import("../app/details");
      const details = session.current.state === "ready" && proposalDetails(session.current.snapshot, intent.key);
      return details ? { type: "details", details } : undefined;
    }
    case "openExcerpt":
      return openExcerpt(await session.requireProject(), intent);
    case "reveal":
      return revealLine((await session.requireProject()).file.path, intent.line);
    case "accept":
      return change(session, (project) =>
        acceptWithConsent(project, [{ proposal: intent.key, content: intent.content }]),
      );
    case "acceptAll":
      return change(session, (project) =>
        acceptWithConsent(
          project,
          intent.keys.map((proposal) => ({ proposal })),
        ),
      );
    case "reject":
      return change(session, (project) => reject(project, [intent.key], intent.reason));
    case "restore":
      return change(session, (project) => restore(project, intent.key));
  }
}
