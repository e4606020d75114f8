// The case for a proposal: its evidence, its nearest neighbour and its diff.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { plural, someOf } from "../../src/protocol/format";
import type { DiffLine, EvidenceView, ProposalDetails, ProposalView } from "../../src/protocol/views";
import { send } from "../shared/host";
import { Link, sectionName } from "../shared/parts";
import { decide } from "./deciding";
import { Quote } from "./quote";

/** A quote takes two lines, and a task's diagnosis a screen. */
const SHOWN_AT_FIRST = { quotes: 5, tasks: 1 };
const SIGNS: Record<DiffLine["kind"], string> = { added: "+", removed: "−", context: " " };

/** Leaves out those with no text. */
export const Facts = ({ of }: { of: Record<string, string | undefined> }): VNode => (
  <>
    {Object.entries(of).map(
      ([name, text]) =>
        text && (
          <div key={name}>
            <span class="muted">{name}:</span> {text}
          </div>
        ),
    )}
  </>
);

function Evidence({ label, outcome, question, answer, expected, mistake, cause, insight, quote }: EvidenceView): VNode {
  const facts = {
    Task: question,
    Answered: answer,
    Expected: expected,
    Mistake: mistake,
    Cause: cause,
    Insight: insight,
  };
  return (
    <div class="evidence">
      <div>
        <strong>{label}</strong> <span class="muted">{outcome}</span>
      </div>
      {quote && <Quote {...quote} />}
      <Facts of={facts} />
    </div>
  );
}

export const Diff = ({ lines, title }: { lines: DiffLine[]; title?: string }): VNode => (
  <>
    {lines.length > 0 && <h3 class={title && "path"}>{title ?? "Change"}</h3>}
    <div class="diff">
      {lines.map(({ kind, text }, index) => (
        <div key={index} class={kind}>
          <span class="sign">{SIGNS[kind]}</span>
          <span>{text}</span>
        </div>
      ))}
    </div>
  </>
);

export function Details({
  proposal,
  details,
  canMove,
}: {
  proposal: ProposalView;
  details: ProposalDetails;
  canMove: boolean;
}): VNode {
  const { key, evidence, similar, diff, place } = details;
  const predicted = evidence.filter(({ failed }) => failed).map(({ label }) => label);
  const [showsAll, setShowsAll] = useState(false);
  const few = proposal.quote ? SHOWN_AT_FIRST.quotes : SHOWN_AT_FIRST.tasks;
  const others = evidence.slice(few);
  const list = (items: EvidenceView[]): VNode[] => items.map((item, index) => <Evidence key={index} {...item} />);
  return (
    <>
      <div class="muted">
        {proposal.id} · {sectionName(proposal.section)}
      </div>
      <div class="links">
        {place && (
          <Link
            label={`Accept into ${place}`}
            onClick={() => decide([key], { type: "acceptInto", key, file: place })}
          />
        )}
        {canMove && <Link label="Accept into…" onClick={() => decide([key], { type: "acceptInto", key })} />}
        <Link label="Prove…" onClick={() => send({ type: "prove", key })} />
        <Link label="Copy Evidence" onClick={() => send({ type: "copyEvidence", key })} />
      </div>
      {predicted.length > 0 && (
        <div>
          <span class="muted">Should fix:</span> {someOf(predicted)}
        </div>
      )}
      {evidence.length > 0 && <h3>Evidence</h3>}
      {list(evidence.slice(0, few))}
      {/* It keeps its place, and so the focus, and Tab goes on to what it has shown. */}
      {others.length > 0 && (
        <Link
          label={`${showsAll ? "Hide" : "Show"} ${plural(others.length, "other")}`}
          onClick={() => setShowsAll(!showsAll)}
        />
      )}
      {showsAll && list(others)}
      {similar && (
        <>
          <h3>Most similar bullet</h3>
          <div>
            <span class="muted">{similar.id}</span> {similar.content}
          </div>
        </>
      )}
      <Diff lines={diff} />
    </>
  );
}
