// What each thing that the user does in the sidebar leads to.
import * as vscode from "vscode";
import { proposalDetails, reject, restore, retire, suggestPlace } from "../../app";
import { bulletKey } from "../../playbook/keys";
import type { Decision, Intent, Update } from "../../protocol/messages";
import { revealLine } from "../workspace/documents";
import { openExcerpt } from "../editor/excerpts";
import { acceptProposals } from "../commands/accepting";
import { change, withConsent } from "../commands/guards";
import type { Sessions } from "../workspace/sessions";

export async function carryOut(
  intent: Exclude<Intent, { type: "browse" | "answer" | "decide" }> | Decision,
  sessions: Sessions,
): Promise<Update | void> {
  if (intent.type === "command") return vscode.commands.executeCommand(`ace.${intent.name}`).then(() => undefined);
  const session = sessions.requireActive();
  switch (intent.type) {
    case "inspect": {
      if (session.current.state !== "ready") return undefined;
      const { project, projectState } = session.current;
      const details = await proposalDetails(session.current, intent.key);
      const proposal = vscode.workspace.isTrusted
        ? projectState.pending.find(({ key }) => key === intent.key)
        : undefined;
      return (
        details && {
          type: "details",
          details: { ...details, place: proposal && (await suggestPlace(project, proposal)) },
        }
      );
    }
    case "acceptInto":
      return (await import("../commands/rule-commands")).acceptElsewhere(session, intent.key, intent.file);
    case "promote":
      return void vscode.commands.executeCommand("ace.promote", { line: intent.line });
    case "resume":
      return void vscode.commands.executeCommand("ace.resume", { id: intent.id });
    case "prove":
      return void vscode.commands.executeCommand("ace.prove", { key: intent.key });
    case "retire":
      return change(session, (project) => retire(project, bulletKey(intent)));
    case "copyEvidence":
      return (await import("../commands/rule-commands")).copyEvidence(session, intent.key);
    case "openExcerpt":
      return openExcerpt(await session.requireProject(), intent);
    case "reveal":
      return revealLine((await session.requireProject()).file.path, intent.line);
    case "accept":
      return acceptProposals(session, [{ proposal: intent.key, content: intent.content, keep: intent.keep }]);
    case "acceptAll":
      return acceptProposals(
        session,
        intent.keys.map((proposal) => ({ proposal })),
      );
    case "reject":
      return change(session, (project) => reject(project, [intent.key], intent.reason));
    case "restore":
      return change(session, (project) => withConsent((force) => restore(project, intent.key, force)));
  }
}
