// Carries out a plan, and keeps its record.
import { randomBytes } from "node:crypto";
import { isAbsolute } from "node:path";
import { withRun } from "../../engine/calls/context";
import { messageOf, SpendingCapReached } from "../../base/errors";
import { isInside } from "../../base/paths";
import type { RunEvent } from "../../engine/calls/events";
import type { Embed, Model, Sandbox } from "../../engine/ports";
import { parsePlaybook } from "../../playbook/parse";
import type { LiveRun } from "../../protocol/views";
import { nameIn } from "../project/instruction-file";
import { openJournal } from "../../store/journal";
import type { RecordOf } from "../../store/records";
import { createLearningStore } from "./learning-store";
import { contentFingerprint } from "./past-runs";
import type { Plan, RunResult, RunTools } from "./plan";
import { Progress } from "./progress";
import type { Project } from "../project/project";

export interface RunOptions extends Pick<RunTools, "confirmPerfectDev" | "approveCode"> {
  model: Model;
  /** By role. */
  modelNames: Record<string, string>;
  embed?: Embed;
  signal: AbortSignal;
  /** Called on every event; `view` is made only when asked for. */
  onProgress(view: () => LiveRun): void;
}

export type RunEnd = RecordOf<"run-ended"> & Pick<RunResult, "facts">;

const newRunId = (): string =>
  `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${randomBytes(3).toString("hex")}`;

/** Stopping and reaching the cap are outcomes. A failure is recorded, so that the run can resume, and then thrown. */
export async function executeRun(project: Project, plan: Plan, options: RunOptions): Promise<RunEnd> {
  const { kind, settings, votesOnly } = plan;
  const { model, signal } = options;
  const models = { ...(plan.agent && { generator: plan.agent.agent }), ...options.modelNames };
  const id = plan.resumes ?? newRunId();
  // Paths are kept from the workspace, so that it can move.
  const portable = (value: string): string =>
    isAbsolute(value) && isInside(project.root, value) ? nameIn(project.root, value) : value;
  const source = Object.fromEntries(
    Object.entries(plan.source).flatMap(([name, value]) => (value ? [[name, portable(value)]] : [])),
  );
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
        isFilePlanned: project.file.isPlanned,
        models,
        at: new Date().toISOString(),
      },
    ]),
  );

  const journal = await openJournal(project.root, id);
  const progress = new Progress(kind, [...new Set(Object.values(models))], journal.earlierCalls);
  function emit(event: RunEvent): void {
    journal.write(event);
    progress.note(event);
    options.onProgress(() => progress.view());
  }
  async function end(outcome: RunEnd["outcome"], result?: RunResult, failure?: string): Promise<RunEnd> {
    journal.close();
    const { usage, overBudget, lastFailure, scores } = progress.view();
    const baselines = Object.entries(scores).filter(([name]) => name.endsWith("Before") || outcome === "completed");
    const record: RunEnd = {
      type: "run-ended",
      id,
      outcome,
      message:
        failure ??
        ([result?.message, lastFailure && `Last failed call: ${lastFailure}`].filter(Boolean).join(" ") || undefined),
      scores: (result?.scores ?? Object.fromEntries(baselines.filter(([, score]) => score))) as RunEnd["scores"],
      usage,
      overBudget,
      isPartial: result?.isPartial,
      measured: result?.measuredText === undefined ? undefined : contentFingerprint(parsePlaybook(result.measuredText)),
      at: new Date().toISOString(),
    };
    await project.transact(({ append }) => append([record]));
    await project.ledger.forgetOldDetails();
    return { ...record, facts: result?.facts };
  }

  const tools = { ...options, id, learningStore: createLearningStore(project, id) };
  let result: RunResult;
  try {
    const perform = (sandbox?: Sandbox): Promise<RunResult> =>
      withRun({ model, sandbox, settings, signal, emit, recall: journal.recall }, (run) => plan.perform(run, tools));
    result = await (plan.within?.(perform) ?? perform());
  } catch (error) {
    if (signal.aborted) return end("stopped");
    if (error instanceof SpendingCapReached) return end("capped");
    // On a full disk the record fails too, and the first error is the one to report.
    await end("failed", undefined, messageOf(error)).catch(() => undefined);
    throw error;
  }
  return end(result.declined ? "declined" : "completed", result);
}
