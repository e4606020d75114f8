// Folds a run's events into what the user sees of it.
import type { RunEvent } from "../../engine/calls/events";
import { grouped, plural } from "../../protocol/format";
import type { LiveRun, RunKind } from "../../protocol/views";
import type { RecordOf } from "../../store/records";
import { RUN_KINDS } from "./run-kinds";
import { CallTally } from "./tally";

/** Before this share of the work is done, a forecast would be a guess. */
const ENOUGH_TO_FORECAST = 0.05;

type Phase = Extract<RunEvent, { type: "phase" }>["phase"];

const PHASES = {
  baseline: "Scoring the file as it is",
  reading: "Reading conversations",
  curating: "Writing proposals",
  validating: "Choosing the best version",
  testing: "Testing the result",
};

/** A sitting is the stretch from a start or a resume to the next stop. Only the calls add up across sittings. */
const newSitting = () => ({
  startedAt: Date.now(),
  phase: "baseline" as Phase,
  step: 0,
  steps: 0,
  work: { done: 0, total: 0, replayed: 0 },
  hasCalled: false,
  scores: {} as LiveRun["scores"],
  overBudget: false,
});

export type RunFigures = Pick<RecordOf<"run-ended">, "scores" | "usage" | "overBudget" | "message">;

export class Progress {
  readonly calls: CallTally;
  private sitting = newSitting();
  private waitingSince?: number;

  constructor(
    private readonly kind: RunKind,
    private readonly models: Record<string, string>,
  ) {
    this.calls = new CallTally(models);
  }

  note(event: RunEvent): void {
    this.calls.note(event);
    const { sitting } = this;
    const { work, scores } = sitting;
    switch (event.type) {
      case "sitting":
        this.sitting = newSitting();
        break;
      case "planned":
        sitting.steps = event.steps;
        work.total = event.work;
        break;
      case "progress":
        work.done += event.work;
        if (!sitting.hasCalled) work.replayed = work.done;
        break;
      case "phase":
        sitting.phase = event.phase;
        break;
      case "call":
      case "call-failed":
        sitting.hasCalled ||= event.usage !== undefined;
        break;
      case "step":
        sitting.step = event.step;
        scores.train = event.trainScore;
        break;
      case "evaluated": {
        const name = event.step === 0 ? `${event.split}Before` : event.split === "dev" ? "devBest" : "testAfter";
        const best = scores.devBest ?? scores.devBefore;
        const isWorse = name === "devBest" && (event.score.value ?? -1) < (best?.value ?? -1);
        scores[name] = isWorse ? best : event.score;
        break;
      }
      case "over-budget":
        sitting.overBudget = true;
    }
  }

  /** Stops the clock, since the user's time says nothing of the work that is left. */
  beginWaiting(): void {
    this.waitingSince = Date.now();
  }

  endWaiting(): void {
    this.sitting.startedAt += Date.now() - (this.waitingSince ?? Date.now());
    this.waitingSince = undefined;
  }

  view(): LiveRun {
    const { work, startedAt, scores, overBudget } = this.sitting;
    const { done, total, replayed } = work;
    const isWaiting = this.waitingSince !== undefined;
    const seconds = (Date.now() - startedAt) / 1000;
    const canForecast = !isWaiting && done - replayed > ENOUGH_TO_FORECAST * total && done < total;
    return {
      kind: this.kind,
      models: [...new Set(Object.values(this.models))],
      activity: isWaiting ? "Waiting for you" : this.activity(),
      isWaiting,
      done: total > 0 ? Math.min(0.99, done / total) : 0,
      secondsLeft: canForecast ? ((total - done) * seconds) / (done - replayed) : undefined,
      scores: { ...scores },
      usage: this.calls.total(),
      message: this.describeRedone(),
      overBudget,
    };
  }

  /** What is kept of the run once it is over. Only the baselines of an unfinished run stand for anything. */
  figures(isComplete: boolean): RunFigures {
    const { scores, overBudget } = this.sitting;
    const { lastFailure } = this.calls;
    const kept = Object.entries(scores).filter(([name, score]) => score && (isComplete || name.endsWith("Before")));
    const sentences = [this.describeRedone(), lastFailure && `Last failed call: ${lastFailure}`];
    return {
      scores: Object.fromEntries(kept) as RunFigures["scores"],
      usage: this.calls.total(),
      overBudget,
      message: sentences.filter(Boolean).join(" ") || undefined,
    };
  }

  private activity(): string {
    const { phase, step, steps } = this.sitting;
    const { activity, steps: named } = RUN_KINDS[this.kind];
    if (activity) return activity;
    if (phase === "learning") return `Learning: ${named?.unit ?? "step"} ${Math.min(step + 1, steps)} of ${steps}`;
    return phase === "reading" && step > 0 ? `Read ${grouped(step)} of ${plural(steps, "message")}` : PHASES[phase];
  }

  private describeRedone(): string | undefined {
    const { redone } = this.calls;
    return redone > 0 ? `Made ${plural(redone, "call")} again, since a task or a model had changed.` : undefined;
  }
}
