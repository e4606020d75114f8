// Loads and checks everything that a run needs, before its first call.
import { resolve } from "node:path";
import { sizeReason } from "../engine/admission";
import { UserError } from "../engine/errors";
import { expectedCalls, schedule } from "../engine/schedule";
import { MIN_DEV_TASKS } from "../engine/selection";
import type { Settings } from "../engine/settings";
import type { Task, TaskSets } from "../engine/task";
import { assertWritable } from "../playbook/edit";
import { byteLength, playbookTokens } from "../playbook/measure";
import { grouped, plural } from "../protocol/format";
import { MAX_TASK_FILE_MB, readText } from "../store/text-file";
import { parseTasks } from "../tasks/parse";
import type { TaskSource } from "../tasks/sources";
import { splitTasks } from "../tasks/split";
import type { Project } from "./project";

export interface RunRequest {
  kind: "evolve" | "evaluate";
  source: TaskSource;
  settings: Settings;
  votesOnly: boolean;
  /** The id of the interrupted run that this one continues. */
  resumes?: string;
}

export interface Plan extends RunRequest {
  tasks: TaskSets;
  calls: number;
  /** What the run will do, in a sentence. */
  summary: string;
  /** What the user should know before trusting its scores. */
  notes: string[];
  /** Set when the playbook has no room before the run starts. */
  overBudget?: string;
}

export async function planRun(project: Project, request: RunRequest): Promise<Plan> {
  const { kind, source, settings } = request;
  const load = async (path?: string): Promise<Task[]> =>
    path === undefined ? [] : parseTasks(await readText(resolve(project.root, path), MAX_TASK_FILE_MB), path);
  const { playbook } = await project.snapshot();

  if (kind === "evaluate") {
    const path = source.test ?? source.tasks ?? source.dev ?? source.train;
    const test = scorable(await load(path), path);
    const tasks = { train: [], dev: [], test };
    const summary = `Score ${project.file.name} as it stands on ${plural(test.length, "task")}.`;
    return { ...request, tasks, calls: expectedCalls(tasks, []) / 2, summary, notes: [] };
  }

  assertWritable(playbook);
  const tasks = source.tasks
    ? splitTasks(await load(source.tasks), settings)
    : {
        train: await load(source.train),
        dev: settings.mode === "online" ? [] : scorable(await load(source.dev), source.dev),
        test: scorable(await load(source.test), source.test),
      };
  if (tasks.train.length === 0) throw new UserError("There are no train tasks to learn from.");
  const steps = schedule(tasks, settings);
  const limits = project.limits(settings.tokenBudget);
  const overBudget =
    playbookTokens(playbook) > limits.tokenBudget
      ? `The playbook has ${grouped(playbookTokens(playbook))} tokens, over its budget of ${grouped(limits.tokenBudget)}.`
      : sizeReason(playbook, limits) &&
        `${project.file.name} has ${grouped(byteLength(playbook.text))} bytes, more than Codex reads.`;
  return {
    ...request,
    tasks,
    calls: expectedCalls(tasks, steps),
    summary: summarise(tasks, steps.length),
    notes: notesOn(tasks, settings),
    overBudget,
  };
}

function scorable(tasks: Task[], path?: string): Task[] {
  const unlabelled = tasks.find(({ scorer }) => !scorer);
  if (unlabelled)
    throw new UserError(
      `${path}: the task "${unlabelled.id}" has no target, answer or expected value, so it cannot be scored.`,
    );
  return tasks;
}

function summarise({ train, dev, test }: TaskSets, steps: number): string {
  const parts = [
    `Learn from ${plural(train.length, "task")} in ${plural(steps, "step")}`,
    dev.length > 0 && `validate on ${grouped(dev.length)}`,
    test.length > 0 && `test on ${grouped(test.length)}`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function notesOn({ train, dev, test }: TaskSets, { mode, labels }: Settings): string[] {
  const trained = new Set(train.map(({ key }) => key));
  const repeated = [...dev, ...test].filter(({ key }) => trained.has(key)).length;
  const unlabelled = train.filter(({ scorer }) => !scorer).length;
  return [
    mode === "offline" &&
      dev.length < MIN_DEV_TASKS &&
      `With under ${MIN_DEV_TASKS} dev tasks, proposals are marked unvalidated.`,
    !labels && "Expected answers are withheld from the Reflector.",
    labels &&
      unlabelled > 0 &&
      `Train tasks with no target, answer or expected value: ${grouped(unlabelled)}. The Reflector judges those unaided.`,
    repeated > 0 && `Dev or test tasks that are also in train: ${grouped(repeated)}. They flatter the scores.`,
  ].filter((note) => note !== false);
}
