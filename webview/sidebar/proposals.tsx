import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { grouped } from "../../src/protocol/format";
import type { ProposalDetails, ReviewView } from "../../src/protocol/views";
import { DecisionForm, type Decision } from "./decision-form";
import { command, send, useKeptState } from "../shared/host";
import { List } from "../shared/list";
import { Empty, Link } from "../shared/parts";
import { canAccept, canEdit, costOf, ProposalRow, signed, type Item } from "./proposal-row";

const NothingToReview = ({ file }: ReviewView): VNode => (
  <>
    <Empty action={{ label: "Evolve", onClick: command("evolve") }}>
      Nothing to review. Evolve learns from your agent conversations or from a task file, and proposes rules for {file}.
    </Empty>
    <Empty>
      You can also <Link label="teach it a rule" onClick={command("teach")} />, or{" "}
      <Link label="take the tour" onClick={command("walkthrough")} />.
    </Empty>
  </>
);

interface Props {
  review: ReviewView;
  details?: ProposalDetails;
  isRunning: boolean;
}

export function Proposals({ review, details, isRunning }: Props): VNode {
  const items: Item[] = [...review.harness, ...review.upkeep, ...review.proposals];
  const [openKey, setOpenKey] = useKeptState<string | null>("openProposal", null);
  const [decision, setDecision] = useKeptState<Decision | null>("decision", null);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (items.some(({ key }) => key === openKey)) send({ type: "inspect", key: openKey! });
  }, [openKey, review]);
  if (items.length === 0)
    return isRunning ? <Empty>Proposals appear here as they are learned.</Empty> : <NothingToReview {...review} />;

  const covered = items.filter((item) => ("inAcceptAll" in item ? item.inAcceptAll : canAccept(item)));
  const cost = covered.reduce((sum, item) => sum + costOf(item), 0);
  const acceptAll = (): void => send({ type: "acceptAll", keys: covered.map(({ key }) => key) });
  const accept = (item: Item): unknown => canAccept(item) && send({ type: "accept", key: item.key });
  const edit = (item: Item): unknown =>
    canEdit(item) && "content" in item && setDecision({ kind: "edit", key: item.key, text: item.content ?? "" });
  const reject = ({ key }: Item): void => setDecision({ kind: "reject", key, text: "" });
  function closeForm(): void {
    setDecision(null);
    list.current?.focus();
  }

  function row(item: Item): VNode {
    const isOpen = item.key === openKey;
    const deciding = decision?.key === item.key ? decision : undefined;
    return (
      <ProposalRow
        item={item}
        isOpen={isOpen}
        isRunning={isRunning}
        isEditing={deciding?.kind === "edit"}
        canMove={review.isForCodingAgent}
        form={deciding && <DecisionForm decision={deciding} onChange={setDecision} onClose={closeForm} />}
        details={isOpen && details?.key === item.key ? details : undefined}
        actions={{ accept, edit, reject }}
      />
    );
  }

  return (
    <>
      {covered.length > 0 && (
        <div class="toolbar">
          <vscode-button class="wide" title="Shift+A in the list" onClick={acceptAll}>
            <span slot="start" class="codicon codicon-check-all" aria-hidden="true" />
            Accept All{covered.length < items.length && ` (${grouped(covered.length)} of ${grouped(items.length)})`}
          </vscode-button>
          {cost !== 0 && <span class="muted">{signed(cost)}</span>}
        </div>
      )}
      <List
        label="Proposals. A accepts, E edits, R rejects, Enter shows the evidence."
        listRef={list}
        items={items}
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
