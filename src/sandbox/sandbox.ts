// Runs agents and checks, each attempt in a throwaway copy of the workspace.
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { CallFailed } from "../base/errors";
import type { Checked, Sandbox } from "../engine/ports";
import { clip } from "../engine/roles/blocks";
import type { Settings } from "../engine/settings";
import type { Task } from "../engine/scoring/task";
import { redactPrivate } from "../transcripts/privacy";
import { agentCli, profileOf, type AgentChoice } from "../agents/clis";
import { sharedFilesOf } from "../agents/profiles";
import { clearPath, putFile } from "./copies";
import { runProgram, shellCommand, type Exit, type Launch } from "./process";
import { openScratch } from "./scratch";
import { copyTemplate, makeTemplate, restoreProtected, type Template, type Workspace } from "./templates";

export interface SandboxOptions extends Workspace {
  /** The instruction file, and the names under which agents reach it. */
  file: { name: string; aliases: string[] };
  agent?: AgentChoice;
  settings: Settings;
}

/** However `work` ends, its processes and copies are gone when this returns. */
export async function withSandbox<T>(options: SandboxOptions, work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const { root, file, agent, settings } = options;
  const scratch = await openScratch();
  const templates = new Map<string, Promise<Template>>();
  let folders = 0;
  const newFolder = (): string => join(scratch.folder, String(++folders));
  const launch = (cwd: string, signal: AbortSignal): Launch => ({
    cwd,
    signal,
    timeoutMs: settings.agentTimeout * 1000,
    watch: scratch.watch,
  });

  function shell(command: string, given: Launch): Promise<Exit> {
    const { program, args } = shellCommand(command);
    return runProgram(program, args, given);
  }

  async function inCopy<Result>(
    task: Task,
    signal: AbortSignal,
    use: (copy: string, template: Template) => Promise<Result>,
  ): Promise<Result> {
    const key = JSON.stringify([task.base, task.setup]);
    if (!templates.has(key))
      templates.set(
        key,
        makeTemplate(options, task, { newFolder, shell: (command, cwd) => shell(command, launch(cwd, signal)) }),
      );
    const [template, copy] = [await templates.get(key)!, newFolder()];
    try {
      await copyTemplate(template, root, copy);
      return await use(copy, template);
    } finally {
      // What cannot be removed yet goes with the scratch folder.
      await rm(copy, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
    }
  }

  async function runCheck(
    task: Task,
    answer: string,
    copy: string,
    template: Template,
    signal: AbortSignal,
  ): Promise<Checked | undefined> {
    if (task.scorer?.type !== "check") return undefined;
    await restoreProtected(task, template, root, copy);
    const { code, stdout, stderr, timedOut } = await shell(task.scorer.command, {
      ...launch(copy, signal),
      input: answer,
    });
    const output = clip(
      redactPrivate(clip(`${stdout}\n${stderr}`.replaceAll(`${copy}/`, "").trim(), 20_000), false),
      2000,
    );
    return { passed: code === 0, output: timedOut ? `${output}\n(It timed out.)` : output };
  }

  async function placeInstructions(copy: string, text: string): Promise<void> {
    if (!file.name.startsWith("../")) await putFile(copy, file.name, text);
    const profile = agent && profileOf(agent);
    if (!profile || sharedFilesOf(profile).some((name) => file.aliases.includes(name))) return;
    const existing = await readFile(join(copy, profile.mainFile), "utf8").catch(() => "");
    if (!profile.hasImports || !existing.includes(`@${file.name}`))
      await putFile(copy, profile.mainFile, `${existing}\n\n${text}`.trimStart());
  }

  const sandbox: Sandbox = {
    check: (task, answer, signal) =>
      inCopy(task, signal, async (copy, template) => (await runCheck(task, answer, copy, template, signal))!),
    attempt:
      agent &&
      (({ instructions, files, prompt, task }, signal) =>
        inCopy(task, signal, async (copy, template) => {
          for (const [path, text] of Object.entries(files ?? {}))
            await (text === null ? clearPath(copy, path) : putFile(copy, path, text));
          await placeInstructions(copy, instructions);
          const { program, args, prepare, prompt: toInput, read, ...rest } = agentCli(agent, settings, files);
          await prepare?.(copy);
          const exit = await runProgram(program, args, { ...launch(copy, signal), ...rest, input: toInput(prompt) });
          if (exit.timedOut)
            throw new CallFailed(`The agent did not finish within ${settings.agentTimeout} s.`, { permanent: true });
          const { answer, trace, usage } = read(exit);
          return {
            answer,
            trace: trace.replaceAll(`${copy}/`, ""),
            usage,
            check: await runCheck(task, answer, copy, template, signal),
          };
        })),
  };
  try {
    return await work(sandbox);
  } finally {
    await Promise.allSettled(templates.values());
    await scratch.close();
  }
}
