// Accepting in the editor, and saying what was done.
import { join } from "node:path";
import * as vscode from "vscode";
import { accept, type Acceptance, type Placed } from "../../app";
import { plural } from "../../protocol/format";
import { withoutIcons, withoutLinks } from "../editor/markdown";
import { revealLine } from "../workspace/documents";
import type { Session } from "../workspace/session";
import { change, reportErrors, withConsent } from "./guards";

const CONFIRMATION_MS = 4000;

/** The row leaves the list at once, so the status bar is confirmation enough, and it takes no focus. */
export function acceptProposals(session: Session, chosen: Acceptance[] | "all"): Promise<void> {
  return change(session, (project) =>
    withConsent(async (force) => {
      const names = await accept(project, chosen, force);
      const what = names.length === 1 ? withoutIcons(names[0]!) : plural(names.length, "proposal");
      vscode.window.setStatusBarMessage(`$(check) Accepted ${what}`, CONFIRMATION_MS);
    }),
  );
}

/** The other file is not in view, so this confirmation leads to it. */
export function confirmPlacement(session: Session, key: string, { file, id, isUnsaved }: Placed): void {
  const folder = session.folder.uri;
  void reportErrors("Confirming an acceptance", async () => {
    const action = await vscode.window.showInformationMessage(
      withoutLinks(
        `Accepted ${id} into ${file}.${isUnsaved ? " It is not saved. Agents see the rule only once it is." : ""}`,
      ),
      "Open",
      "Undo",
    );
    if (action === "Open") await revealLine(join(folder.fsPath, file));
    if (action === "Undo") await vscode.commands.executeCommand("ace.undo", { folder: folder.toString(), key });
  });
}
