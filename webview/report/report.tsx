import "@vscode/codicons/dist/codicon.css";
import "../shared/base.css";
import "../shared/list.css";
import "./report.css";
import { render, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { compact, grouped, someOf } from "../../src/protocol/format";
import { verdictName } from "../../src/protocol/rule-wording";
import { coverage, describeOutcome, percent, scoreRows } from "../../src/protocol/run-wording";
import type { CallView, EditView, Report, ReportUpdate, RoleUsage, StepPoint } from "../../src/protocol/report";
import { Chart, type Series } from "./chart";
import { DrillDown } from "./drill-down";
import { send } from "../shared/host";

function Usage({ roles }: { roles: RoleUsage[] }): VNode {
  const isPriced = roles.some(({ cost }) => cost !== undefined);
  return (
    <>
      <table>
        <thead>
          <tr>
            {[
              "Role",
              "Model",
              "Calls",
              "Retried",
              "Failed",
              "Input",
              "Cached",
              "Output",
              ...(isPriced ? ["Cost"] : []),
            ].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {roles.map(
            ({ role, model, calls, retriedCalls, failedCalls, inputTokens, cachedTokens, outputTokens, cost }) => (
              <tr key={`${role} ${model}`}>
                <td class="role">{role}</td>
                <td>{model}</td>
                {[calls, retriedCalls, failedCalls, inputTokens, cachedTokens, outputTokens].map((count, index) => (
                  <td key={index}>{grouped(count)}</td>
                ))}
                {isPriced && <td>{cost === undefined ? "" : `$${cost.toFixed(cost < 1 ? 3 : 2)}`}</td>}
              </tr>
            ),
          )}
        </tbody>
      </table>
      {!isPriced && <p class="muted">For costs in money, put your models' prices in the setting ace.prices.</p>}
    </>
  );
}

const Edits = ({ edits }: { edits: EditView[] }): VNode => (
  <table class="edits">
    <thead>
      <tr>
        {["Edit", "File", "Verdict", "Why"].map((name) => (
          <th key={name}>{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {edits
        .toSorted((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }))
        .map(({ id, component, verdict, reason, rationale, fixed = [], broke = [] }) => (
          <tr key={id} title={rationale}>
            <td>{id}</td>
            <td>{component}</td>
            <td>{verdictName(verdict)}</td>
            <td>
              {reason ??
                [`Fixed ${someOf(fixed) || "nothing"}.`, broke.length > 0 ? `Broke ${someOf(broke)}.` : ""].join(" ")}
            </td>
          </tr>
        ))}
    </tbody>
  </table>
);

function Overview({ file, run, steps, points, bestStep, roles, edits }: Report): VNode {
  const pointsOf = (name: keyof StepPoint): Series["points"] =>
    points.flatMap((point) => (point[name] === undefined ? [] : [[point.step, point[name]] as [number, number]]));
  const sizes = pointsOf("tokens");
  const bullets = pointsOf("bullets").at(-1)?.[1];
  return (
    <>
      <h1>{describeOutcome(run)}</h1>
      <p class="muted">{[file, new Date(run.at).toLocaleString(), run.message].filter(Boolean).join(" · ")}</p>
      <div class="headline">
        {scoreRows(run.scores).map(({ label, before, after }) => (
          <div key={label}>
            <div class="muted">
              {label}, {coverage(after)}
            </div>
            <div class="figure">
              {before && `${percent(before)} → `}
              {percent(after)}
            </div>
          </div>
        ))}
      </div>
      <div class="charts">
        <Chart
          title={steps.score}
          unit={steps.unit}
          maxY={1}
          best={bestStep}
          format={(value) => `${Math.round(value * 100)}%`}
          series={[
            { name: "dev", points: pointsOf("dev") },
            { name: "train so far", points: pointsOf("train"), dashed: true },
          ]}
        />
        <Chart
          title={`Playbook tokens (${bullets} bullets at the end)`}
          unit="step"
          maxY={sizes.reduce((max, [, size]) => Math.max(max, size), 2)}
          format={(value) => compact(Math.round(value))}
          series={[{ name: "tokens", points: sizes }]}
        />
      </div>
      {edits.length > 0 && <Edits edits={edits} />}
      {roles.length > 0 && <Usage roles={roles} />}
    </>
  );
}

function ReportPage(): VNode | null {
  const [report, setReport] = useState<Report>();
  const [calls, setCalls] = useState<CallView[]>();
  useLayoutEffect(() => {
    addEventListener("message", ({ data }: MessageEvent<ReportUpdate>) => {
      if (data.type === "report") setReport(data.report);
      else if (data.type === "calls") setCalls(data.calls);
    });
    send({ type: "ready" });
  }, []);
  if (!report) return null;
  return (
    <main>
      <Overview {...report} />
      {report.subjects.length > 0 ? (
        <DrillDown subjects={report.subjects} calls={calls} />
      ) : (
        <p class="muted">No calls are on record. Those of the last 50 runs are kept.</p>
      )}
    </main>
  );
}

render(<ReportPage />, document.body);
