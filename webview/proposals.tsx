import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { compact, grouped, plural } from "../src/protocol/format";
import {
  STANDING_LABELS,
  type ProposalDetails,
  type ProposalStanding,
  type ProposalView,
  type ReviewView,
} from "../src/protocol/views";
import { DecisionForm, type Decision } from "./decision-form";
import { Details } from "./details";
import { command, send, useKeptState } from "./host";
import { List } from "./list";
import { Counts, Empty, Icon, IconButton, Link } from "./parts";
import { Quote } from "./quote";

const STANDING_HELP: Record<ProposalStanding, string> = {
  recommended: "Part of the version that scored best on the dev tasks.",
  unvalidated: "No dev score stands behind it.",
  "no-gain": "The dev score did not rise after it was added. Accept All leaves it out.",
  harmful: "It has more harmful than helpful votes. Accept All leaves it out.",
};

interface Props {
  review: ReviewView;
  details?: ProposalDetails;
  isRunning: boolean;
}

export function Proposals({ review, details, isRunning }: Props): VNode {
  const { proposals } = review;
  const [openKey, setOpenKey] = useKeptState<string | null>("openProposal", null);
  const [decision, setDecision] = useKeptState<Decision | null>("decision", null);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (openKey) send({ type: "inspect", key: openKey });
  }, [openKey, review]);

  if (proposals.length === 0) {
    if (isRunning) return <Empty>Proposals appear here as they are learned.</Empty>;
    return (
      <>
        <Empty action={{ label: "Evolve", onClick: command("evolve") }}>
          Nothing to review. Evolve learns from your agent conversations or from a task file, and proposes rules for{" "}
          {review.file}.
        </Empty>
        <Empty>
          You can also <Link label="teach it a rule" onClick={command("teach")} />, or{" "}
          <Link label="take the tour" onClick={command("walkthrough")} />.
        </Empty>
      </>
    );
  }

  const covered = proposals.filter(({ inAcceptAll }) => inAcceptAll);
  const acceptAll = (): void => send({ type: "acceptAll", keys: covered.map(({ key }) => key) });
  const accept = ({ key }: ProposalView): void => send({ type: "accept", key });
  const edit = ({ key, content }: ProposalView): void => setDecision({ kind: "edit", key, text: content });
  const reject = ({ key }: ProposalView): void => setDecision({ kind: "reject", key, text: "" });
  function closeForm(): void {
    setDecision(null);
    list.current?.focus();
  }

  function row(proposal: ProposalView): VNode {
    const { key, content, tokens, standing, quote, support } = proposal;
    const isOpen = key === openKey;
    const form = decision?.key === key ? decision : undefined;
    return (
      <div class="entry">
        <Icon name={isOpen ? "chevron-down" : "chevron-right"} />
        <div class="body">
          {form?.kind !== "edit" && <div class="text">{content}</div>}
          {quote && !isOpen && !form && <Quote {...quote} />}
          {form ? (
            <DecisionForm decision={form} onChange={setDecision} onClose={closeForm} />
          ) : (
            <div class="meta">
              {quote ? <span>{plural(support, "conversation")}</span> : <Counts {...proposal} />}
              <span>+{plural(tokens, "token")}</span>
              {!((isRunning || quote) && standing === "unvalidated") && (
                <span class={`standing ${standing}`} title={STANDING_HELP[standing]}>
                  {STANDING_LABELS[standing]}
                </span>
              )}
              <span class="actions">
                <IconButton icon="check" label="Accept" shortcut="A" onClick={() => accept(proposal)} />
                <IconButton icon="edit" label="Edit" shortcut="E" onClick={() => edit(proposal)} />
                <IconButton icon="close" label="Reject" shortcut="R" onClick={() => reject(proposal)} />
              </span>
            </div>
          )}
          {isOpen && details?.key === key && <Details proposal={proposal} details={details} />}
        </div>
      </div>
    );
  }

  const cost = covered.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    <>
      <div class="toolbar">
        <vscode-button class="wide" disabled={covered.length === 0} title="Shift+A in the list" onClick={acceptAll}>
          <span slot="start" class="codicon codicon-check-all" aria-hidden="true" />
          Accept All
          {covered.length < proposals.length && ` (${grouped(covered.length)} of ${grouped(proposals.length)})`}
        </vscode-button>
        <span class="muted">+{compact(cost)} tokens</span>
      </div>
      <List
        label="Proposals. A accepts, E edits, R rejects, Enter shows the evidence."
        listRef={list}
        items={proposals}
        keyOf={({ key }) => key}
        row={row}
        isExpanded={({ key }) => key === openKey}
        onOpen={({ key }) => setOpenKey(key === openKey ? null : key)}
        shortcuts={{
          a: accept,
          "Shift+a": acceptAll,
          e: edit,
          F2: edit,
          r: reject,
          Delete: reject,
          ArrowRight: ({ key }) => setOpenKey(key),
          ArrowLeft: () => setOpenKey(null),
        }}
      />
    </>
  );
}
