// The run report's data and messages.
import * as z from "zod/mini";
import type { PastRun, UsageView } from "./views";

export interface StepPoint {
  step: number;
  dev?: number;
  train?: number;
  bullets?: number;
  tokens?: number;
}

export interface RoleUsage extends UsageView {
  role: string;
  model: string;
  /** Tries that failed and were made again. `failedCalls` counts only those that were given up. */
  retriedCalls: number;
  /** In the currency of `ace.prices`, where that names the model. */
  cost?: number;
}

/** A task, a turn, or the calls that belong to neither. */
export interface SubjectView {
  key: string;
  label: string;
  group: string;
  text: string;
  calls: number;
  before?: number;
  after?: number;
}

export interface EditView {
  id: string;
  component: string;
  verdict: string;
  rationale: string;
  reason?: string;
  fixed?: string[];
  broke?: string[];
}

export interface Report {
  edits: EditView[];
  file: string;
  run: Omit<PastRun, "stale">;
  /** What its steps and its score are called. */
  steps: { unit: string; score: string };
  points: StepPoint[];
  bestStep?: number;
  roles: RoleUsage[];
  subjects: SubjectView[];
}

export interface CallView {
  title: string;
  system?: string;
  user?: string;
  reply?: string;
  failure?: string;
}

export const ReportIntent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("inspect"), key: z.string() }),
]);

export type ReportUpdate = { type: "report"; report: Report } | { type: "calls"; key: string; calls: CallView[] };

export type ReportIntent = z.output<typeof ReportIntent>;
