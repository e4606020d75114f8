// Carries out a plan, and keeps its record.
import { randomBytes } from "node:crypto";
import { withRun, type RunContext } from "../engine/context";
import { messageOf, SpendingCapReached } from "../engine/errors";
import { createEvaluator } from "../engine/evaluate";
import type { RunEvent } from "../engine/events";
import { evolve, type EvolveResult } from "../engine/evolve";
import type { Model } from "../engine/ports";
import { summarise } from "../engine/scores";
import { parsePlaybook } from "../playbook/parse";
import type { LiveRun } from "../protocol/views";
import { nameIn } from "../store/instruction-file";
import { openJournal } from "../store/journal";
import type { RecordOf } from "../store/records";
import { resolve } from "node:path";
import { createDesk } from "./desk";
import { contentFingerprint } from "./past-runs";
import type { Plan } from "./plan";
import { Progress } from "./progress";
import type { Project } from "./project";

export interface RunOptions {
  model: Model;
  /** For display. */
  modelNames: string[];
  signal: AbortSignal;
  /** Called on every event; `view` is made only when asked for. */
  onProgress(view: () => LiveRun): void;
  confirmPerfectDev(): Promise<boolean>;
}

export type RunEnd = RecordOf<"run-ended">;

const newRunId = (): string =>
  `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${randomBytes(3).toString("hex")}`;

/** Stopping and reaching the cap are outcomes. A failure is recorded, so that the run can resume, and then thrown. */
export async function executeRun(project: Project, plan: Plan, options: RunOptions): Promise<RunEnd> {
  const { kind, settings, votesOnly } = plan;
  const { model, modelNames: models, signal } = options;
  const id = plan.resumes ?? newRunId();
  const files = Object.entries<string | undefined>({ ...plan.source }).flatMap(([split, path]) =>
    path ? [[split, nameIn(project.root, resolve(project.root, path))]] : [],
  );
  const source = Object.fromEntries(files) as Record<string, string>;
  await project.transact(({ append }) =>
    append([
      {
        type: "run-started",
        id,
        kind,
        pid: process.pid,
        source,
        settings,
        votesOnly,
        models,
        at: new Date().toISOString(),
      },
    ]),
  );

  const journal = await openJournal(project.root, id);
  const progress = new Progress(kind, models, journal.earlierCalls);
  function emit(event: RunEvent): void {
    journal.write(event);
    progress.note(event);
    options.onProgress(() => progress.view());
  }
  async function end(outcome: RunEnd["outcome"], result?: EvolveResult, failure?: string): Promise<RunEnd> {
    journal.close();
    const { usage, overBudget, lastFailure, scores } = progress.view();
    const baselines = Object.entries(scores).filter(([name]) => name.endsWith("Before"));
    const record: RunEnd = {
      type: "run-ended",
      id,
      outcome,
      message: failure ?? (lastFailure && `Last failed call: ${lastFailure}`),
      scores: (result?.scores ?? Object.fromEntries(baselines)) as RunEnd["scores"],
      usage,
      overBudget,
      measured: result?.measuredText === undefined ? undefined : contentFingerprint(parsePlaybook(result.measuredText)),
      at: new Date().toISOString(),
    };
    await project.transact(({ append }) => append([record]));
    return record;
  }

  let result: EvolveResult;
  try {
    result = await withRun({ model, settings, signal, emit, recall: journal.recall }, (run) =>
      perform(run, project, plan, id, options),
    );
  } catch (error) {
    if (signal.aborted) return end("stopped");
    if (error instanceof SpendingCapReached) return end("capped");
    await end("failed", undefined, messageOf(error));
    throw error;
  }
  return end(result.declined ? "declined" : "completed", result);
}

async function perform(
  run: RunContext,
  project: Project,
  plan: Plan,
  id: string,
  { confirmPerfectDev }: RunOptions,
): Promise<EvolveResult> {
  const { tasks, settings, votesOnly } = plan;
  const desk = createDesk(project, id);
  if (plan.kind === "evolve")
    return evolve(run, { tasks, desk, limits: project.limits(settings.tokenBudget), votesOnly, confirmPerfectDev });
  run.emit({ type: "planned", steps: 0, work: tasks.test.length });
  const results = await createEvaluator(run, "test", tasks.test)(await desk.fileText(), 0);
  return { scores: { testBefore: summarise(results) } };
}
