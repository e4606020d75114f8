// Edits to the harness among the proposals.
import type { VNode } from "preact";
import { someOf } from "../../src/protocol/format";
import { verdictName } from "../../src/protocol/rule-wording";
import type { HarnessView } from "../../src/protocol/views";
import { Diff, Facts } from "./details";

export function HarnessBody({
  item: { edits, files, replaces },
  isOpen,
}: {
  item: HarnessView;
  isOpen: boolean;
}): VNode {
  const { verdict, rationale, fixed = [] } = edits.at(-1)!;
  // Code that never ran was never shown for approval, so it is shown here unasked.
  const showsDiff = isOpen || !verdict;
  return (
    <>
      {files.map(({ path }) => (
        <div key={path}>
          <strong>{path}</strong>
        </div>
      ))}
      <div class="text">{rationale}</div>
      <div class="verdicts">
        {verdict ? (
          <span class="helpful">
            {verdictName(verdict)}: fixed {someOf(fixed)}
          </span>
        ) : (
          <span class="muted">not measured{replaces && `, replaces ${replaces}`}</span>
        )}
      </div>
      {showsDiff && (
        <div class="details">
          {isOpen &&
            edits.map((edit) => (
              <div key={edit.id} class="evidence">
                <strong>{edit.id}</strong>{" "}
                <span class="muted">
                  {edit.change_type.replace("_", " ")}, {edit.constraint_level.replace("_", " ")}
                </span>
                <Facts
                  of={{
                    File: edit.component,
                    Failure: edit.failure_pattern_addressed,
                    "Should fix": edit.predicted_task_fixes.join(", "),
                    "May break": edit.predicted_regressions.join(", "),
                  }}
                />
              </div>
            ))}
          {files.map(({ path, diff }) => (
            <Diff key={path} title={path} lines={diff} />
          ))}
        </div>
      )}
    </>
  );
}
