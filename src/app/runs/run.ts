// Carries out a plan, and keeps its record.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { isAbsolute } from "node:path";
import { withRun } from "../../engine/calls/context";
import { messageOf, SpendingCapReached } from "../../base/errors";
import { isInside } from "../../base/paths";
import type { RunEvent } from "../../engine/calls/events";
import type { Embed, Model, Sandbox } from "../../engine/ports";
import { parsePlaybook } from "../../playbook/parse";
import type { LiveRun } from "../../protocol/views";
import { nameIn } from "../project/instruction-file";
import { openJournal, type Journal } from "../../store/journal";
import type { RecordOf } from "../../store/records";
import { createLearningStore } from "./learning-store";
import type { RunControls } from "./front-end";
import { assertResumable, contentFingerprint, liveRuns } from "./past-runs";
import type { Plan, RunResult, RunTools } from "./plan";
import { Progress } from "./progress";
import type { Project } from "../project/project";

export interface RunOptions extends RunControls, Pick<RunTools, "confirmPerfectDev" | "approveCode"> {
  model: Model;
  /** By role. */
  modelNames: Record<string, string>;
  embed?: Embed;
}

export type RunEnd = RecordOf<"run-ended"> & Pick<RunResult, "facts">;

const newRunId = (): string =>
  `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${randomBytes(3).toString("hex")}`;

/** Stopping and reaching the cap are outcomes. A failure is recorded, so that the run can resume, and then thrown. */
export async function executeRun(project: Project, plan: Plan, options: RunOptions): Promise<RunEnd> {
  const id = plan.resumes ?? newRunId();
  const models = { ...(plan.agent && { generator: plan.agent.agent }), ...options.modelNames };
  const progress = new Progress(plan.kind, models);
  const view = (): LiveRun => progress.view();
  try {
    await project.transact(({ ledger, append }) => {
      const earlier = ledger.runs.get(id);
      // Another process may have resumed it while a question was open.
      if (plan.resumes) assertResumable(earlier);
      liveRuns.set(id, view);
      const at = earlier?.started.at ?? new Date().toISOString();
      return append([{ type: "run-started", id, models, at, ...storedRequest(project, plan) }]);
    });
    const journal = await openJournal(project.root, id, (event) => progress.note(event));
    return await carryOut(project, plan, options, { id, models, journal, progress });
  } finally {
    if (liveRuns.get(id) === view) liveRuns.delete(id);
  }
}

/** What a resume needs. Paths are kept from the workspace, so that it can move. */
function storedRequest(
  { root, file }: Project,
  { kind, source, settings, votesOnly }: Plan,
): Omit<RecordOf<"run-started">, "type" | "id" | "models" | "at"> {
  const portable = (value: string): string =>
    isAbsolute(value) && isInside(root, value) ? nameIn(root, value) : value;
  const entries = Object.entries(source).flatMap(([name, value]) => (value ? [[name, portable(value)] as const] : []));
  return {
    kind,
    pid: process.pid,
    source: Object.fromEntries(entries),
    settings,
    votesOnly,
    isFilePlanned: file.isPlanned,
  };
}

interface Sitting {
  id: string;
  /** By role. */
  models: Record<string, string>;
  journal: Journal;
  progress: Progress;
}

async function carryOut(project: Project, plan: Plan, options: RunOptions, sitting: Sitting): Promise<RunEnd> {
  const { id, models, journal, progress } = sitting;
  const { model, embed, signal } = options;
  const show = (): void => options.onProgress(() => progress.view());
  function emit(event: RunEvent): void {
    journal.write(event);
    progress.note(event);
    show();
  }

  /** Stop ends the wait, whether or not the front end withdraws its question. */
  async function waitFor(ask: () => Promise<boolean>): Promise<boolean> {
    signal.throwIfAborted();
    const answered = new AbortController();
    progress.beginWaiting();
    show();
    try {
      const answer = await Promise.race([once(signal, "abort", { signal: answered.signal }), ask()]);
      signal.throwIfAborted();
      return answer === true;
    } finally {
      answered.abort();
      progress.endWaiting();
      show();
    }
  }

  async function end(outcome: RunEnd["outcome"], result?: RunResult, failure?: string): Promise<RunEnd> {
    journal.close();
    const figures = progress.figures(outcome === "completed");
    const record: RunEnd = {
      type: "run-ended",
      id,
      outcome,
      ...figures,
      message: failure ?? ([result?.message, figures.message].filter(Boolean).join(" ") || undefined),
      scores: (result?.scores ?? figures.scores) as RunEnd["scores"],
      isPartial: result?.isPartial,
      measured: result?.measuredText === undefined ? undefined : contentFingerprint(parsePlaybook(result.measuredText)),
      at: new Date().toISOString(),
    };
    await project.transact(({ append }) => append([record]));
    await project.ledger.forgetOldDetails();
    return { ...record, facts: (plan.facts ?? result?.facts) && { ...plan.facts, ...result?.facts } };
  }

  const tools: RunTools = {
    id,
    embed,
    learningStore: createLearningStore(project, id),
    confirmPerfectDev: () => waitFor(() => options.confirmPerfectDev()),
    approveCode: (edits) => waitFor(() => options.approveCode(edits)),
  };
  // The same agent from another path is the same Generator.
  const generator = plan.agent ? JSON.stringify({ ...plan.agent, program: undefined }) : models.generator;
  const performers = { generator, judge: models.judge };
  const ports = { model, settings: plan.settings, signal, emit, performers, recall: journal.recall };
  let result: RunResult;
  try {
    emit({ type: "sitting", models });
    const perform = (sandbox?: Sandbox): Promise<RunResult> =>
      withRun({ ...ports, sandbox }, (run) => plan.perform(run, tools));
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
