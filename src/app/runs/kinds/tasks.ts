// Runs on task files. `source` is a `TaskSource`.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { UserError } from "../../../base/errors";
import { createEvaluator } from "../../../engine/scoring/evaluate";
import { announce } from "../../../engine/scoring/measure";
import { withdrawOutdated } from "../../../engine/from-tasks/corrections";
import { evolve } from "../../../engine/from-tasks/evolve";
import { nextTurn } from "../../../base/pacing";
import { expectedCalls, schedule } from "../../../engine/from-tasks/schedule";
import { summarise as scoreOf } from "../../../engine/scoring/scores";
import { MIN_DEV_TASKS } from "../../../engine/from-tasks/selection";
import type { Settings } from "../../../engine/settings";
import type { Task, TaskSets } from "../../../engine/scoring/task";
import { grouped, plural } from "../../../protocol/format";
import { MAX_TASK_FILE_MB, readText } from "../../../base/text-file";
import { parseTasksAside } from "../../../tasks/parse-aside";
import { fileToScore } from "../../../tasks/sources";
import { splitTasks } from "../../../tasks/split";
import { checkRoom, learningRoles, type Plan, type RunRequest } from "../plan";
import type { Project } from "../../project/project";
import { keysInFile, sourcesBehind } from "../../rules/lineage";
import { checkPredictions } from "../../rules/verdicts";
import { withCopies } from "../sandboxes";

export async function loadTasks({ root }: Project, path?: string): Promise<Task[]> {
  if (path === undefined) return [];
  return parseTasksAside(await readText(resolve(root, path), MAX_TASK_FILE_MB), path);
}

export async function planEvaluation(project: Project, request: RunRequest): Promise<Plan> {
  const path = fileToScore(request.source);
  const test = scorable(await loadTasks(project, path), path);
  const state = await project.readState();
  const teachers = sourcesBehind(state, keysInFile(state));
  const seen = test.filter(({ key }) => teachers.has(key)).length;
  const plan: Plan = {
    ...request,
    roles: ["generator"],
    calls: expectedCalls({ train: [], dev: [], test }, []) / 2,
    summary: `Score ${project.file.name} as it stands on ${plural(test.length, "task")}.`,
    notes: seen > 0 ? [`Bullets were learned from ${grouped(seen)} of these, which flatters the score.`] : [],
    async perform(run, { learningStore }) {
      run.emit({ type: "planned", steps: 0, work: test.length });
      await announce(run, "test", test);
      const results = await createEvaluator(run, "test", test).score(await learningStore.fileText(), 0);
      return { scores: { testBefore: scoreOf(results) } };
    },
  };
  return withCopies(project, plan, test);
}

export async function planEvolution(project: Project, request: RunRequest): Promise<Plan> {
  const { source, settings, votesOnly } = request;
  const load = (path?: string): Promise<Task[]> => loadTasks(project, path);
  const tasks = source.tasks
    ? splitTasks(await load(source.tasks), settings)
    : {
        train: await load(source.train),
        dev: settings.mode === "online" ? [] : scorable(await load(source.dev), source.dev),
        test: scorable(await load(source.test), source.test),
      };
  if (tasks.train.length === 0)
    throw new UserError(
      "There are no train tasks to learn from. A file whose name ends in dev or test is only scored.",
    );
  await nextTurn();
  const steps = schedule(tasks, settings);
  const plan: Plan = {
    ...request,
    roles: ["generator", ...learningRoles(request)],
    calls: expectedCalls(tasks, steps),
    summary: summarise(tasks, steps.length),
    notes: notesOn(tasks, settings),
    overBudget: checkRoom(project, (await project.readState()).playbook, request),
    async perform(run, tools) {
      if (request.resumes) {
        const outdated = withdrawOutdated((await project.readState()).pending, tasks.train);
        await tools.learningStore.submit(randomUUID(), () => outdated);
      }
      const { passed, ...result } = await evolve(run, {
        ...tools,
        tasks,
        steps,
        limits: project.limits(settings.tokenBudget),
        votesOnly,
      });
      if (passed)
        await project.transact(async ({ append, readState }) =>
          append(checkPredictions(await readState(), tools.id, passed)),
        );
      return result;
    },
  };
  return withCopies(project, plan, [...tasks.train, ...tasks.dev, ...tasks.test]);
}

export function scorable(tasks: Task[], path?: string): Task[] {
  const unlabelled = tasks.find(({ scorer }) => !scorer);
  if (unlabelled)
    throw new UserError(
      `${path}: the task "${unlabelled.id}" has no target, answer, expected value or check, so it cannot be scored.`,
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
      `Train tasks with no target, answer, expected value or check: ${grouped(unlabelled)}. The Reflector judges those unaided.`,
    repeated > 0 && `Dev or test tasks that are also in train: ${grouped(repeated)}. They flatter the scores.`,
  ].filter((note) => note !== false);
}
