// The ACE loop.
import { inBackground } from "../../base/background";
import type { RunContext } from "../calls/context";
import { basisOfTasks } from "../scoring/attempt";
import { createEvaluator } from "../scoring/evaluate";
import { announce } from "../scoring/measure";
import type { DraftPlaybook } from "../ports";
import { expectedWork } from "./schedule";
import { onSameTasks, summarise, type Score } from "../scoring/scores";
import { selectBest, type Checkpoint } from "./selection";
import type { TaskSets } from "../scoring/task";
import { startTrainer, type Training } from "./trainer";

export interface Evolution extends Training {
  tasks: TaskSets;
  /** Asked when dev starts perfect. */
  confirmPerfectDev(): Promise<boolean>;
}

export type Scores = Partial<Record<"devBefore" | "devBest" | "testBefore" | "testAfter" | "online", Score>>;

export interface EvolveResult {
  scores: Scores;
  /** The text on which `testAfter` was measured. */
  measuredText?: string;
  declined?: boolean;
  /** By the key of each train task, for its latest first attempt. */
  passed?: Map<string, boolean>;
}

export async function evolve(run: RunContext, evolution: Evolution): Promise<EvolveResult> {
  const { tasks, steps, learningStore } = evolution;
  const isOnline = run.settings.mode === "online";
  const dev = createEvaluator(run, "dev", isOnline ? [] : tasks.dev);
  const test = createEvaluator(run, "test", tasks.test);
  const scores: Scores = {};
  run.emit({ type: "planned", steps: steps.length, work: expectedWork(tasks, steps) });

  for (const split of ["dev", "test", "train"] as const) await announce(run, split, tasks[split]);
  run.emit({ type: "phase", phase: "baseline" });
  const original = await run.remember("original", () => learningStore.fileText());
  if ((await dev.isPerfect(original)) && !(await run.remember("learn-anyway", () => evolution.confirmPerfectDev()))) {
    return { scores: { devBefore: summarise(await dev.score(original, 0)) }, declined: true };
  }

  // Scoring always starts after the batches, so that it takes only the slots that they leave.
  run.emit({ type: "phase", phase: "learning" });
  const trainer = await startTrainer(run, evolution);
  const [baseline, testBefore] = [dev.score(original, 0), test.score(original, 0)];
  async function validate(
    step: number,
    { text, proposals }: Version,
    earlier: Promise<Checkpoint>[],
  ): Promise<Checkpoint> {
    const { best } = selectBest(await baseline, await Promise.all(earlier));
    return { step, proposals, results: await dev.score(text, step, best.results) };
  }
  const checkpoints: Promise<Checkpoint>[] = [];
  let basis = "";
  for (const step of steps) {
    const draftPlaybook = await trainer.learnFrom(step);
    basis = basisOfTasks(run, step.tasks, basis);
    if (!step.scoresDev) continue;
    const version = await run.remember(`version/${step.number}`, () => versionOf(draftPlaybook), basis);
    checkpoints.push(inBackground(validate(step.number, version, [...checkpoints])));
  }
  const { firstScores, passed } = trainer.finish();
  if (isOnline && firstScores.length > 0) scores.online = summarise(firstScores);

  run.emit({ type: "phase", phase: "validating" });
  const devBefore = await baseline;
  const { best, standingOf } = selectBest(devBefore, await Promise.all(checkpoints));
  if (devBefore.length > 0) [scores.devBefore, scores.devBest] = onSameTasks(devBefore, best.results);
  if (devBefore.length > 0) run.emit({ type: "best", step: best.step });
  const { pending } = await learningStore.draftPlaybook();
  await learningStore.rate(new Map(pending.map(({ key }) => [key, standingOf(key)])));
  if (tasks.test.length === 0) return { scores, passed };

  run.emit({ type: "phase", phase: "testing" });
  const measuredText = await learningStore.acceptAllText();
  const testAfter = test.score(measuredText, steps.length);
  [scores.testBefore, scores.testAfter] = onSameTasks(await testBefore, await testAfter);
  return { scores, passed, measuredText };
}

interface Version extends Pick<Checkpoint, "proposals"> {
  text: string;
}

function versionOf({ playbook, pending, find }: DraftPlaybook): Version {
  return { text: playbook.text, proposals: pending.filter(({ id }) => find(id)).map(({ key }) => key) };
}
