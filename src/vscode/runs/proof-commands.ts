// ACE: Prove Bullet, and ACE: Create Tasks from Git History.
import { join } from "node:path";
import * as vscode from "vscode";
import { commitsToMine, PLAYBOOK } from "../../app";
import { MINED_TASKS } from "../../tasks/sources";
import { bulletKey } from "../../playbook/keys";
import { plural } from "../../protocol/format";
import { guessTestCommand } from "../../git/history";
import { withoutIcons } from "../editor/markdown";
import { beginCommand } from "./front-end";
import { runOnTasks } from "./run-commands";
import type { Services } from "../commands/services";
import type { Session } from "../workspace/session";

async function pickSubject(session: Session): Promise<string | undefined> {
  const { playbook, pending } = await (await session.requireProject()).readState();
  const items = [
    { label: "$(book) The whole playbook", subject: () => PLAYBOOK },
    ...playbook.bullets.map((bullet) => ({
      label: withoutIcons(bullet.content),
      description: bullet.id,
      subject: () => bulletKey(bullet),
    })),
    ...pending.map(({ content, key }) => ({
      label: withoutIcons(content),
      description: "proposal",
      subject: () => key,
    })),
  ];
  return (
    await vscode.window.showQuickPick(items, {
      title: "ACE: Prove Bullet",
      placeHolder: "What should be measured?",
      matchOnDescription: true,
    })
  )?.subject();
}

export async function prove(services: Services, session: Session, key?: string): Promise<void> {
  const subject = key ?? (await pickSubject(session));
  if (subject) await runOnTasks(services, "prove", subject);
}

export async function mine(services: Services): Promise<void> {
  const title = "ACE: Create Tasks from Git History";
  const { session, request, start } = beginCommand(services);
  const project = await session.requireProject();
  const { root } = project;
  await commitsToMine(project);
  const ask = (prompt: string, value?: string): Thenable<string | undefined> =>
    vscode.window.showInputBox({ title, prompt, value, ignoreFocusOut: true });
  const command = await ask(
    "The command that runs the tests. {files} stands for a commit's test files.",
    await guessTestCommand(root),
  );
  const setup = command
    ? await ask("A command that installs what they need. Leave it empty to copy node_modules.")
    : undefined;
  if (setup === undefined) return;
  const end = await start(request("mine", { command, setup: setup.trim() || undefined }), {
    async review({ calls, summary, notes }) {
      const row = { label: "$(play) Start", description: `up to ${plural(calls, "model call")}`, detail: summary };
      const options = { title, placeHolder: notes.join(" "), ignoreFocusOut: true };
      return (await vscode.window.showQuickPick([row], options)) ? "start" : "cancel";
    },
  });
  if (end?.outcome === "completed") await vscode.window.showTextDocument(vscode.Uri.file(join(root, MINED_TASKS)));
}
