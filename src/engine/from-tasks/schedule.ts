// What a run will do, worked out before it starts.
import { digest } from "../../base/digest";
import type { Settings } from "../settings";
import type { Task, TaskSets } from "../scoring/task";

/** A run with fewer batches has little chance to use, and so to vote on, what it learns. */
const MIN_BATCHES = 8;
/** An attempt and a reflection, and on average part of a retry and of a Curator call. */
export const CALLS_PER_TRAIN_TASK = 2.6;

export interface TrainStep {
  /** From 1. */
  number: number;
  tasks: Task[];
  curates: boolean;
  scoresDev: boolean;
}

/** An order that depends only on the seed and the tasks, and that new tasks do not upset. */
export function shuffled<T>(items: readonly T[], seed: number, keyOf: (item: T) => string): T[] {
  const ranked = items.map((item) => ({ item, rank: digest(String(seed), keyOf(item)) }));
  return ranked.sort((a, b) => (a.rank < b.rank ? -1 : Number(a.rank > b.rank))).map(({ item }) => item);
}

export function schedule({ train, dev }: TaskSets, settings: Settings): TrainStep[] {
  const { mode, epochs, seed, concurrency, maxSteps, curatorFrequency, evalSteps } = settings;
  const size = settings.batchSize ?? Math.min(concurrency, Math.ceil(train.length / MIN_BATCHES));
  const passes =
    mode === "online"
      ? [train]
      : Array.from({ length: epochs }, (_, epoch) => shuffled(train, seed + epoch, ({ key }) => `order ${key}`));
  const batches = passes
    .flatMap((tasks) =>
      Array.from({ length: Math.ceil(tasks.length / size) }, (_, index) =>
        tasks.slice(index * size, (index + 1) * size),
      ),
    )
    .slice(0, maxSteps);

  let seen = 0;
  return batches.map((tasks, index) => {
    const isLast = index === batches.length - 1;
    const crossesEvalStep = Math.floor(seen / evalSteps) < Math.floor((seen += tasks.length) / evalSteps);
    return {
      number: index + 1,
      tasks,
      curates: isLast || (index + 1) % curatorFrequency === 0,
      scoresDev: mode === "offline" && dev.length > 0 && (isLast || crossesEvalStep),
    };
  });
}

/** In attempts at dev and test tasks, and `CALLS_PER_TRAIN_TASK` for each train task. */
export function expectedWork({ dev, test }: TaskSets, steps: TrainStep[]): number {
  const devScorings = steps.filter(({ scoresDev }) => scoresDev).length;
  const trainTasks = steps.reduce((sum, { tasks }) => sum + tasks.length, 0);
  return trainTasks * CALLS_PER_TRAIN_TASK + (devScorings && devScorings + 1) * dev.length + 2 * test.length;
}

/** A judged task takes a second call for each attempt. */
export function expectedCalls(tasks: TaskSets, steps: TrainStep[]): number {
  const judged = (set: Task[]): Task[] => set.filter(({ scorer }) => scorer?.type === "judge");
  const judgedTrain = steps.reduce((sum, step) => sum + judged(step.tasks).length, 0);
  const heldOut = { train: [], dev: judged(tasks.dev), test: judged(tasks.test) };
  return Math.round(
    expectedWork(tasks, steps) +
      judgedTrain +
      expectedWork(
        heldOut,
        steps.map((step) => ({ ...step, tasks: [] })),
      ),
  );
}
