// From a run's tasks to each prompt and reply.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { grouped, plural } from "../../src/protocol/format";
import type { CallView, SubjectView } from "../../src/protocol/report";
import { send, useKeptState } from "../shared/host";
import { List } from "../shared/list";
import { Icon } from "../shared/parts";

const change = ({ before, after }: SubjectView): number =>
  before === undefined || after === undefined ? 0 : after - before;

const FILTERS: Record<string, (subject: SubjectView) => boolean> = {
  All: () => true,
  Fixed: (subject) => change(subject) > 0,
  Broken: (subject) => change(subject) < 0,
  "Still wrong": (subject) => change(subject) === 0 && (subject.after ?? subject.before ?? 1) < 1,
  Train: ({ group }) => group === "train",
  Curator: ({ group }) => group === "curator",
};

function row(subject: SubjectView): VNode {
  const { label, group, text, calls, before, after } = subject;
  const moved = change(subject);
  const scores = [before, after].filter((score) => score !== undefined).map((score) => Number(score.toFixed(2)));
  return (
    <div class="entry">
      <span class={moved > 0 ? "helpful" : moved < 0 ? "harmful" : "muted"}>
        <Icon name={moved > 0 ? "arrow-up" : moved < 0 ? "arrow-down" : "dash"} />
      </span>
      <div class="body">
        <div class="one-line">
          {label} <span class="muted">{text}</span>
        </div>
        <div class="meta">{[group, scores.join(" → "), plural(calls, "call")].filter(Boolean).join(" · ")}</div>
      </div>
    </div>
  );
}

function readable(reply: string): string {
  try {
    return JSON.stringify(JSON.parse(reply), null, 2);
  } catch {
    return reply;
  }
}

function Call({ title, system, user, reply, failure }: CallView): VNode {
  const parts = Object.entries({
    Instructions: system,
    Prompt: user,
    Reply: reply && readable(reply),
    Failure: failure,
  });
  return (
    <section class="call">
      <h3>{title}</h3>
      {parts.map(
        ([name, text]) =>
          text && (
            <details key={name} open={name !== "Instructions"}>
              <summary>{name}</summary>
              <pre>{text}</pre>
            </details>
          ),
      )}
    </section>
  );
}

export function DrillDown({ subjects, calls }: { subjects: SubjectView[]; calls?: CallView[] }): VNode {
  const [filter, setFilter] = useKeptState("filter", "All");
  const lists = useMemo(
    () => Object.entries(FILTERS).map(([name, test]) => [name, subjects.filter(test)] as const),
    [subjects],
  );
  const hasScores = subjects.some(({ after }) => after !== undefined);
  return (
    <>
      <div class="filters" role="group" aria-label="Show">
        {lists
          .filter(([name, { length }]) => length > 0 || (hasScores && name === "Broken"))
          .map(([name, { length }]) => (
            <button key={name} aria-pressed={name === filter} onClick={() => setFilter(name)}>
              {name} <span class="muted">{grouped(length)}</span>
            </button>
          ))}
      </div>
      <div class="drill-down">
        <List
          key={filter}
          label="Tasks"
          items={new Map(lists).get(filter) ?? []}
          keyOf={({ key }) => key}
          row={row}
          onOpen={({ key }) => send({ type: "inspect", key })}
        />
        <div class="calls">
          {calls ? (
            calls.map((call, index) => <Call key={index} {...call} />)
          ) : (
            <p class="muted">Choose a row to see its prompts and replies.</p>
          )}
        </div>
      </div>
    </>
  );
}
