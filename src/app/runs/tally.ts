// Counts a run's calls. The sidebar, the ledger and the report all count here, so they agree.
import type { RunEvent } from "../../engine/calls/events";
import type { RoleUsage } from "../../protocol/report";
import type { UsageView } from "../../protocol/views";

export const NO_USAGE: UsageView = { calls: 0, failedCalls: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

export class CallTally {
  private readonly rows = new Map<string, RoleUsage>();
  /** The message of the last call that was given up. */
  lastFailure?: string;
  /** Calls that a resumed run made again, since what they rested on had changed. */
  redone = 0;

  /** `models` is by role, and holds until a sitting names its own. */
  constructor(private models: Record<string, string>) {}

  note(event: RunEvent): void {
    if (event.type === "sitting") this.beginSitting(event.models);
    if (event.type !== "call" && event.type !== "call-failed") return;
    const row = this.rowOf(event.role);
    for (const name of ["inputTokens", "cachedTokens", "outputTokens"] as const)
      row[name] += Math.round(event.usage?.[name] ?? 0);
    if (event.type === "call") {
      row.calls++;
      if (event.isRedone) this.redone++;
    } else if (event.final) {
      row.failedCalls++;
      this.lastFailure = event.message;
    } else row.retriedCalls++;
  }

  /** One row for each model that has played a role. */
  byRole(): RoleUsage[] {
    return [...this.rows.values()];
  }

  total(): UsageView {
    const total = { ...NO_USAGE };
    for (const row of this.rows.values())
      for (const name of Object.keys(total) as (keyof UsageView)[]) total[name] += row[name];
    return total;
  }

  private beginSitting(models: Record<string, string>): void {
    this.models = models;
    this.lastFailure = undefined;
    // A resumed run tries its failed calls again.
    for (const row of this.rows.values()) [row.retriedCalls, row.failedCalls] = [row.retriedCalls + row.failedCalls, 0];
  }

  private rowOf(role: string): RoleUsage {
    const model = this.models[role] ?? this.models.generator ?? "";
    const key = `${role} ${model}`;
    return this.rows.get(key) ?? this.rows.set(key, { role, model, ...NO_USAGE, retriedCalls: 0 }).get(key)!;
  }
}
