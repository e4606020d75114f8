// Folds a run's events into what the user sees of it.
import type { RunEvent } from "../../engine/calls/events";
import type { Usage } from "../../engine/ports";
import type { LiveRun } from "../../protocol/views";

/** Before this share of the work is done, a forecast would be a guess. */
const ENOUGH_TO_FORECAST = 0.05;

export class Progress {
  private readonly run: LiveRun;
  private readonly startedAt = Date.now();
  private work = { done: 0, total: 0, replayed: 0 };
  private hasCalled = false;

  constructor(kind: LiveRun["kind"], models: string[], earlierCalls: RunEvent[] = []) {
    const usage = { calls: 0, failedCalls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
    this.run = { kind, models, phase: "baseline", step: 0, steps: 0, done: 0, scores: {}, usage, overBudget: false };
    // Calls that failed before are tried again.
    for (const event of earlierCalls) this.note(event.type === "call-failed" ? { ...event, final: false } : event);
    this.hasCalled = false;
  }

  note(event: RunEvent): void {
    const { run, work } = this;
    switch (event.type) {
      case "planned":
        run.steps = event.steps;
        work.total = event.work;
        break;
      case "progress":
        work.done += event.work;
        if (!this.hasCalled) work.replayed = work.done;
        break;
      case "phase":
        run.phase = event.phase;
        break;
      case "call":
        run.usage.calls++;
        this.addUsage(event.usage);
        break;
      case "call-failed":
        if (event.usage) this.addUsage(event.usage);
        if (!event.final) break;
        run.usage.failedCalls++;
        run.lastFailure = event.message;
        break;
      case "step":
        run.step = event.step;
        run.scores.train = event.trainScore;
        break;
      case "evaluated": {
        const name = event.step === 0 ? `${event.split}Before` : event.split === "dev" ? "devBest" : "testAfter";
        const best = run.scores.devBest ?? run.scores.devBefore;
        const isWorse = name === "devBest" && (event.score.value ?? -1) < (best?.value ?? -1);
        run.scores[name] = isWorse ? best : event.score;
        break;
      }
      case "over-budget":
        run.overBudget = true;
    }
  }

  view(): LiveRun {
    const { done, total, replayed } = this.work;
    const seconds = (Date.now() - this.startedAt) / 1000;
    const canForecast = done - replayed > ENOUGH_TO_FORECAST * total && done < total;
    return {
      ...structuredClone(this.run),
      done: total > 0 ? Math.min(0.99, done / total) : 0,
      secondsLeft: canForecast ? (Math.max(0, total - done) * seconds) / (done - replayed) : undefined,
    };
  }

  private addUsage(usage: Usage): void {
    this.hasCalled = true;
    for (const name of ["inputTokens", "cachedTokens", "outputTokens"] as const)
      this.run.usage[name] += Math.round(usage[name]);
  }
}
