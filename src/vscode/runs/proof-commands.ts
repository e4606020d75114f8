// ACE: Prove Bullet, and ACE: Create Tasks from Git History.
import { join } from "node:path";
import * as vscode from "vscode";
import { commitsToMine, MINED_TASKS } from "../../app/runs/kinds/mine";
import { planRun } from "../../app/runs/planner";
import { PLAYBOOK } from "../../app/rules/verdicts";
import { bulletKey } from "../../playbook/keys";
import { plural } from "../../protocol/format";
import { guessTestCommand } from "../../git/history";
import { withoutIcons } from "../editor/markdown";
import { runPlan, startRun } from "./run-commands";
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
  if (subject) await startRun(services, "prove", { subject });
}

export async function mine(services: Services): Promise<void> {
  const title = "ACE: Create Tasks from Git History";
  let root = "";
  const end = await runPlan(services, async (session, project) => {
    ({ root } = project);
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
    if (setup === undefined) return undefined;
    const plan = await planRun(project, {
      kind: "mine",
      source: { command, setup: setup.trim() || undefined },
      settings: session.settings,
      votesOnly: false,
    });
    const start = {
      label: "$(play) Start",
      description: `up to ${plural(plan.calls, "model call")}`,
      detail: plan.summary,
    };
    return (
      (await vscode.window.showQuickPick([start], {
        title,
        placeHolder: plan.notes.join(" "),
        ignoreFocusOut: true,
      })) && plan
    );
  });
  if (end?.outcome === "completed") await vscode.window.showTextDocument(vscode.Uri.file(join(root, MINED_TASKS)));
}
