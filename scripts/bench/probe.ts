// An extension that measures ours from inside the same extension host. It writes its figures to probe.json.
import { writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const KEYSTROKES = 30;
/** About 80 words a minute. */
const KEY_INTERVAL_MS = 150;
const HOVERS = 10;

const report = (figures: object): void =>
  writeFileSync(join(vscode.workspace.workspaceFolders![0]!.uri.fsPath, "probe.json"), JSON.stringify(figures));

function timeInOurCode({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): number {
  const ours = new Set<number>();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const visit = ({ id, callFrame, children = [] }: Profiler.ProfileNode, isInside: boolean): void => {
    if (isInside || callFrame.url.includes("ace-playbook.ace-playbook")) ours.add(id);
    for (const child of children) visit(byId.get(child)!, ours.has(id));
  };
  visit(nodes[0]!, false);
  return samples.reduce((sum, id, index) => sum + (ours.has(id) ? timeDeltas[index]! : 0), 0) / 1000;
}

/** Milliseconds of CPU in our code and what it calls, for each repetition. */
async function ourWork(times: number, work: (index: number) => Promise<unknown>): Promise<number> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  for (let index = 0; index < times; index++) await work(index);
  await sleep(2000);
  const { profile } = await session.post("Profiler.stop");
  session.disconnect();
  return timeInOurCode(profile) / times;
}

export function activate(): void {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const commands = {
    async activate() {
      const start = performance.now();
      await vscode.extensions.getExtension("ace-playbook.ace-playbook")!.activate();
      report({ ms: performance.now() - start });
    },
    async type() {
      const editor = vscode.window.activeTextEditor!;
      const line = editor.document.lineCount - 6;
      const keystroke = await ourWork(KEYSTROKES, async () => {
        await editor.edit((edit) => edit.insert(editor.document.lineAt(line - 1).range.end, "x"));
        await sleep(KEY_INTERVAL_MS);
      });
      const hover = await ourWork(HOVERS, async (index) =>
        vscode.commands.executeCommand(
          "vscode.executeHoverProvider",
          editor.document.uri,
          new vscode.Position(line - 1 - 2 * index, 3),
        ),
      );
      await editor.document.save();
      report({ keystroke, hover });
    },
    async accept() {
      const start = performance.now();
      await vscode.commands.executeCommand("ace.acceptAll");
      report({ ms: performance.now() - start });
    },
    stall() {
      report({ ms: delay.max / 1e6 });
      delay.reset();
      delay.enable();
    },
  };
  for (const [name, run] of Object.entries(commands)) vscode.commands.registerCommand(`probe.${name}`, run);
}
