import * as vscode from "vscode";
import { castVote, fixDuplicateIds, saveCounts } from "../app/decisions";
import type { Vote } from "../engine/ports";
import { openExcerpt } from "./excerpts";
import { createFile, prune, switchFile } from "./file-commands";
import { change, reportErrors } from "./guards";
import type { BulletLink, QuoteLink } from "./hover";
import { acceptWithConsent } from "./intents";
import { chooseModel } from "./model-picker";
import { configuredBaseUrl } from "./model-settings";
import type { Services } from "./services";

export function registerCommands(services: Services): vscode.Disposable {
  const { sessions, runner, keys } = services;
  const runs = (): Promise<typeof import("./run-commands")> => import("./run-commands");

  async function vote({ folder, key }: BulletLink, tag: Vote["tag"]): Promise<void> {
    await change(sessions.requireAt(folder), (project) => castVote(project, key, tag));
    // An open hover would go on showing the old counts.
    await vscode.commands.executeCommand("editor.action.hideHover");
  }

  const commands: Record<string, (link: BulletLink & QuoteLink) => unknown> = {
    evolve: async () => (await createFile(sessions.requireActive())) && (await runs()).startRun(services, "evolve"),
    evaluate: async () => (await runs()).startRun(services, "evaluate"),
    resume: async () => (await runs()).resumeRun(services),
    teach: async () => (await createFile(sessions.requireActive())) && (await runs()).teach(services),
    openExcerpt: async (link) => openExcerpt(await sessions.requireAt(link.folder).requireProject(), link),
    walkthrough: () =>
      vscode.commands.executeCommand("workbench.action.openWalkthrough", "ace-playbook.ace-playbook#start"),
    stop: () => runner.stop(),
    acceptAll: () => change(sessions.requireActive(), (project) => acceptWithConsent(project, "all")),
    saveCounts: () => change(sessions.requireActive(), saveCounts),
    fixDuplicateIds: () => change(sessions.requireActive(), fixDuplicateIds),
    voteHelpful: (link) => vote(link, "helpful"),
    voteHarmful: (link) => vote(link, "harmful"),
    prune: () => prune(sessions.requireActive()),
    switchFile: () => switchFile(sessions),
    createFile: () => createFile(sessions.requireActive()),
    chooseModel: () => chooseModel(keys),
    setApiKey: () => {
      const baseUrl = configuredBaseUrl();
      return baseUrl ? keys.ask(baseUrl) : chooseModel(keys);
    },
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`ace.${name}`, (link: BulletLink & QuoteLink) => reportErrors(() => run(link))),
    ),
  );
}
