// The train tasks, batch by batch: practise, vote and curate.
import { playbookTokens } from "../../playbook/measure";
import { inBackground } from "../../base/background";
import type { Limits } from "../curation/budget";
import type { RunContext } from "../calls/context";
import { curate } from "../curation/curate";
import type { Candidate, Desk, Evidence } from "../ports";
import { practise, type Practice } from "./train-on-task";
import { CALLS_PER_TRAIN_TASK, type Step } from "./schedule";
import { summarise, type Results } from "../scoring/scores";
import { createWatchdog } from "../calls/watchdog";

export interface Training {
  steps: Step[];
  desk: Desk;
  limits: Limits;
  /** Collect votes, and call no Curator. */
  votesOnly: boolean;
}

export interface Trainer {
  /** Waits for a step's batch, learns from it, and starts the next on the version that it gives. Steps come in order. */
  learnFrom(step: Step): Promise<Candidate>;
  /** Both are of first attempts. `passed` is by each task's key, for its latest. */
  finish(): { firstScores: Results; passed: Map<string, boolean> };
}

/** The first batches are under way when this returns. */
export async function startTrainer(run: RunContext, training: Training): Promise<Trainer> {
  const { steps, desk, votesOnly } = training;
  const firstScores: Results = [];
  const passed = new Map<string, boolean>();
  const uncurated: Evidence[] = [];
  const [taskWatch, curatorWatch] = [createWatchdog("train task"), createWatchdog("Curator call")];
  const unstarted = [...steps];
  const underWay: Promise<Practice>[][] = [];
  // A batch starts while the one before is still being learned from. The lag is fixed, so the order of replies
  // cannot change which version a task sees.
  const lag = run.settings.concurrency > 1 ? 1 : 0;

  function startBatches(candidate: Candidate): void {
    const reportProgress = (): void => run.emit({ type: "progress", work: CALLS_PER_TRAIN_TASK });
    for (const { number, tasks } of unstarted.splice(0, lag + 1 - underWay.length)) {
      underWay.push(tasks.map((task) => inBackground(practise(run, number, candidate, task).finally(reportProgress))));
    }
  }

  async function learnFrom(step: Step): Promise<Candidate> {
    const practices = await Promise.all(underWay.shift()!);
    taskWatch.note(practices.map(({ failure }) => failure));
    firstScores.push(...practices.filter((_, index) => step.tasks[index]!.scorer).map(({ score }) => score));
    for (const [index, { score }] of practices.entries()) {
      if (score !== undefined) passed.set(step.tasks[index]!.key, score >= run.settings.successThreshold);
    }
    await desk.vote(practices.flatMap(({ votes }) => votes));
    uncurated.push(...practices.flatMap(({ evidence }) => evidence ?? []));
    if (step.curates && !votesOnly) curatorWatch.note(await curate(run, training, step.number, uncurated.splice(0)));

    const trainScore = firstScores.length > 0 ? summarise(firstScores) : undefined;
    const candidate = await desk.candidate();
    const { playbook } = candidate;
    const size = { bullets: playbook.bullets.length, tokens: playbookTokens(playbook) };
    run.emit({ type: "step", step: step.number, trainScore, size });
    startBatches(candidate);
    return candidate;
  }

  startBatches(await desk.candidate());
  return {
    learnFrom,
    finish() {
      taskWatch.finish();
      curatorWatch.finish();
      return { firstScores, passed };
    },
  };
}
