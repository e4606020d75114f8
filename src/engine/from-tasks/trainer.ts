// The train tasks, batch by batch: train, vote and curate.
import { playbookTokens } from "../../playbook/measure";
import { inBackground } from "../../base/background";
import type { Limits } from "../curation/budget";
import type { RunContext } from "../calls/context";
import { curate } from "../curation/curate";
import type { DraftPlaybook, LearningStore, Evidence } from "../ports";
import { trainOnTask, type TaskResult } from "./train-on-task";
import { CALLS_PER_TRAIN_TASK, type TrainStep } from "./schedule";
import { summarise, type Results } from "../scoring/scores";
import { createWatchdog } from "../calls/watchdog";

export interface Training {
  steps: TrainStep[];
  learningStore: LearningStore;
  limits: Limits;
  /** Collect votes, and call no Curator. */
  votesOnly: boolean;
}

export interface Trainer {
  /** Waits for a step's batch, learns from it, and starts the next on the version that it gives. Steps come in order. */
  learnFrom(step: TrainStep): Promise<DraftPlaybook>;
  /** Scores and passes count first attempts only. `passed` holds the latest for each task key. */
  finish(): { firstScores: Results; passed: Map<string, boolean> };
}

/** The first batches are under way when this returns. */
export async function startTrainer(run: RunContext, training: Training): Promise<Trainer> {
  const { steps, learningStore, votesOnly } = training;
  const firstScores: Results = [];
  const passed = new Map<string, boolean>();
  const uncurated: Evidence[] = [];
  const [taskWatch, curatorWatch] = [createWatchdog("train task"), createWatchdog("Curator call")];
  const unstarted = [...steps];
  const underWay: Promise<TaskResult>[][] = [];
  // A batch starts while the one before is still being learned from. The lag is fixed, so the order of replies
  // cannot change which version a task sees.
  const lag = run.settings.concurrency > 1 ? 1 : 0;

  function startBatches(draftPlaybook: DraftPlaybook): void {
    const reportProgress = (): void => run.emit({ type: "progress", work: CALLS_PER_TRAIN_TASK });
    for (const { number, tasks } of unstarted.splice(0, lag + 1 - underWay.length)) {
      underWay.push(
        tasks.map((task) => inBackground(trainOnTask(run, number, draftPlaybook, task).finally(reportProgress))),
      );
    }
  }

  async function learnFrom(step: TrainStep): Promise<DraftPlaybook> {
    const results = await Promise.all(underWay.shift()!);
    taskWatch.note(results.map(({ failure }) => failure));
    firstScores.push(...results.filter((_, index) => step.tasks[index]!.scorer).map(({ score }) => score));
    for (const [index, { score }] of results.entries()) {
      if (score !== undefined) passed.set(step.tasks[index]!.key, score >= run.settings.successThreshold);
    }
    await learningStore.vote(results.flatMap(({ votes }) => votes));
    uncurated.push(...results.flatMap(({ evidence }) => evidence ?? []));
    if (step.curates && !votesOnly) curatorWatch.note(await curate(run, training, step.number, uncurated.splice(0)));

    const trainScore = firstScores.length > 0 ? summarise(firstScores) : undefined;
    const draftPlaybook = await learningStore.draftPlaybook();
    const { playbook } = draftPlaybook;
    const size = { bullets: playbook.bullets.length, tokens: playbookTokens(playbook) };
    run.emit({ type: "step", step: step.number, trainScore, size });
    startBatches(draftPlaybook);
    return draftPlaybook;
  }

  startBatches(await learningStore.draftPlaybook());
  return {
    learnFrom,
    finish() {
      taskWatch.finish();
      curatorWatch.finish();
      return { firstScores, passed };
    },
  };
}
