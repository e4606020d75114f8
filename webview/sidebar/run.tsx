// The run that is going, or the last one.
import type { VNode } from "preact";
import { duration, plural } from "../../src/protocol/format";
import { coverage, describeOutcome, describeUsage, percent, scoreRows } from "../../src/protocol/run-wording";
import type { LiveRun, PastRun } from "../../src/protocol/views";
import { command, send, useKeptState } from "../shared/host";
import { Icon, IconButton, Link, Meter, Notice } from "../shared/parts";

const OUTCOME_ICONS: Partial<Record<PastRun["outcome"], string>> = {
  completed: "pass",
  declined: "pass",
  failed: "error",
  elsewhere: "terminal",
};

function Figures({
  scores,
  usage,
  models,
  stale,
  message,
}: Pick<PastRun, "scores" | "usage" | "models" | "message"> & { stale?: boolean }): VNode {
  return (
    <>
      <table class="scores">
        {scoreRows(scores).map(({ label, before, after }) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            <td>
              {before && `${percent(before)} → `}
              <strong>{percent(after)}</strong>
            </td>
            {stale && label === "Test" ? (
              <td
                class="stale"
                title="Measured on the text that Accept All gave then. ACE: Evaluate scores the file as it is now."
              >
                stale
              </td>
            ) : (
              <td class={after.errored > 0 ? "stale" : "muted"}>{coverage(after)}</td>
            )}
          </tr>
        ))}
      </table>
      {message && <div class="message">{message}</div>}
      {usage.calls + usage.failedCalls > 0 && <div class="muted">{describeUsage(usage)}</div>}
      <div class="muted one-line" title={models.join(", ")}>
        {models.join(", ")}
      </div>
    </>
  );
}

export function RunningPanel({ run }: { run: LiveRun }): VNode {
  return (
    <section class="run" aria-label="Current run">
      <div class="heading">
        <Icon name={run.isWaiting ? "debug-pause" : "loading codicon-modifier-spin"} />
        <span class="wide">{run.activity}</span>
        {run.secondsLeft !== undefined && <span class="muted">{duration(run.secondsLeft)} left</span>}
        <IconButton icon="debug-stop" label="Stop" onClick={command("stop")} />
      </div>
      <Meter share={run.done} label="Progress" />
      {!run.isWaiting && <Figures {...run} />}
    </section>
  );
}

export function LastRunPanel({
  run,
  ignored,
  onShowIgnored,
}: {
  run: PastRun;
  ignored: number;
  onShowIgnored(): void;
}): VNode | null {
  const [dismissed, setDismissed] = useKeptState("dismissedRun", "");
  // A run that is resumed and stopped again is news again.
  const identity = `${run.id} ${run.outcome} ${run.usage.calls}`;
  if (dismissed === identity) return null;
  // The calls of a run that has recorded no end are in its report all the same.
  const hasReport = run.usage.calls + run.usage.failedCalls > 0 || ["interrupted", "elsewhere"].includes(run.outcome);
  return (
    <section class={`run ${run.isPartial ? "partial" : run.outcome}`} aria-label="Last run">
      <div class="heading">
        <Icon name={run.isPartial ? "warning" : (OUTCOME_ICONS[run.outcome] ?? "debug-pause")} />
        <span class="wide" role="status">
          {describeOutcome(run)}
        </span>
        {hasReport && <IconButton icon="graph-line" label="Show Report" onClick={command("showReport")} />}
        <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(identity)} />
      </div>
      {run.resumable && <Link label="Resume" onClick={() => send({ type: "resume", id: run.id })} />}
      <Figures {...run} />
      {ignored > 0 && (
        <Notice icon="warning">
          Agents ignored {plural(ignored, "rule")} that you have. <Link label="Show" onClick={onShowIgnored} />
        </Notice>
      )}
      {run.overBudget && (
        <Notice icon="warning">
          The playbook is full, so lessons were turned away. <Link label="Tidy…" onClick={command("tidy")} />
        </Notice>
      )}
    </section>
  );
}
