import * as vscode from "vscode";
import { acceptProposals } from "./accepting";
import { castVote, fixDuplicateIds, retire, saveCounts } from "../../app";
import type { Vote } from "../../engine/ports";
import { openExcerpt } from "../editor/excerpts";
import { createFile, switchFile } from "./file-commands";
import { change, reportErrors } from "./guards";
import { compareVersion, restoreFromHistory, undoFromHistory } from "../views/history-view";
import { chooseModel } from "../models/model-picker";
import { configuredBaseUrl } from "../models/model-settings";
import type { Services } from "./services";
import { openWalkthrough } from "./walkthrough";
import { showLog } from "../workspace/log";
import type { Session } from "../workspace/session";

/** What a hover's link, a quick fix or a row of the history passes. The palette passes nothing. */
interface Argument {
  folder?: string;
  key: string;
  reason?: string;
  episode: string;
  quote: string;
  version: string;
  summary: string;
  id?: string;
  line: number;
}

export function registerCommands(services: Services): vscode.Disposable {
  const { sessions, runner, keys } = services;
  const at = ({ folder }: Argument): Session => sessions.requireAt(folder);
  const runs = (): Promise<typeof import("../runs/run-commands")> => import("../runs/run-commands");
  const upkeep = (): Promise<typeof import("./rule-commands")> => import("./rule-commands");

  async function vote(given: Argument, tag: Vote["tag"]): Promise<void> {
    await change(at(given), (project) => castVote(project, given.key, tag));
    // An open hover would go on showing the old counts.
    await vscode.commands.executeCommand("editor.action.hideHover");
  }

  function setApiKey(): Promise<boolean> {
    const baseUrl = configuredBaseUrl();
    return baseUrl ? keys.ask(baseUrl) : chooseModel(keys);
  }

  const commands: Record<string, (given: Argument) => unknown> = {
    evolve: async () => (await runs()).evolve(services),
    teach: async () => (await runs()).teach(services),
    evaluate: async () => (await runs()).runOnTasks(services, "evaluate"),
    tidy: async () => (await runs()).tidy(services),
    prove: async (given) => (await import("../runs/proof-commands")).prove(services, at(given), given.key),
    mine: async () => (await import("../runs/proof-commands")).mine(services),
    harness: async () => (await runs()).runOnTasks(services, "harness"),
    promote: async ({ line }) => (await runs()).promote(services, line),
    undo: (given) => undoFromHistory(at(given), given),
    resume: async ({ id }) => (await runs()).resume(services, id),
    stop: () => runner.stop(),

    acceptAll: (given) => acceptProposals(at(given), "all"),
    saveCounts: (given) => change(at(given), saveCounts),
    voteHelpful: (given) => vote(given, "helpful"),
    voteHarmful: (given) => vote(given, "harmful"),
    retire: (given) => change(at(given), (project) => retire(project, given.key, given.reason)),
    fixDuplicateIds: (given) => change(at(given), fixDuplicateIds),
    convertToBullets: async () => (await upkeep()).convertSelection(services),

    showReport: async ({ id }) => (await import("../views/report-panel")).showReport(services, id),
    compareVersion: (given) => compareVersion(at(given), given),
    restoreVersion: (given) => restoreFromHistory(at(given), given),
    showBulletHistory: async (given) => (await upkeep()).showBulletHistory(at(given), given.key),
    copyEvidence: async (given) => (await upkeep()).copyEvidence(at(given), given.key),
    openExcerpt: async (given) => openExcerpt(await at(given).requireProject(), given),

    import: async (given) => (await upkeep()).importBullets(at(given)),
    export: async (given) => (await upkeep()).exportBullets(at(given)),
    mergeConflict: async (given) => (await upkeep()).mergeConflict(at(given)),
    installMergeDriver: async (given) => (await upkeep()).setUpMergeDriver(at(given), services),

    switchFile: () => switchFile(sessions),
    createFile: (given) => createFile(at(given)),
    chooseModel: () => chooseModel(keys),
    setApiKey,
    walkthrough: openWalkthrough,
    showLog,
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`ace.${name}`, (given?: Argument) =>
        reportErrors(`ace.${name}`, () => run({ ...given } as Argument)),
      ),
    ),
  );
}
