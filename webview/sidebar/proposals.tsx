import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { grouped } from "../../src/protocol/format";
import type { Decision } from "../../src/protocol/messages";
import type { ProposalDetails, ReviewView } from "../../src/protocol/views";
import { decide, useIsBusy } from "./deciding";
import { DecisionForm, type Draft } from "./decision-form";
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
  const [drafts, setDrafts] = useKeptState<Partial<Record<string, Draft>>>("drafts", {});
  const formToFocus = useRef<string | undefined>(undefined);
  const isBusy = useIsBusy();
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (items.some(({ key }) => key === openKey)) send({ type: "inspect", key: openKey! });
  }, [openKey, review]);
  if (items.length === 0)
    return isRunning ? <Empty>Proposals appear here as they are learned.</Empty> : <NothingToReview {...review} />;

  // A row with an open form is being edited or rejected.
  const covered = items.filter(
    (item) => !drafts[item.key] && ("inAcceptAll" in item ? item.inAcceptAll : canAccept(item)),
  );
  const cost = covered.reduce((sum, item) => sum + costOf(item), 0);
  const focusList = (): void => list.current?.focus();
  const setDraft = (key: string, draft?: Draft): void => setDrafts((latest) => ({ ...latest, [key]: draft }));
  function showForm(key: string, draft: Draft): void {
    formToFocus.current = key;
    setDraft(key, draft);
  }

  function acceptAll(): void {
    const keys = covered.map(({ key }) => key).filter((key) => !isBusy(key));
    decide(keys, { type: "acceptAll", keys });
    focusList();
  }
  function accept(item: Item): void {
    const { key } = item;
    // The proposal's own text is not what a row with a form shows.
    if (drafts[key]) showForm(key, drafts[key]);
    else if (canAccept(item)) decide([key], { type: "accept", key });
  }
  const edit = (item: Item): unknown =>
    canEdit(item) &&
    "content" in item &&
    showForm(item.key, drafts[item.key] ?? { kind: "edit", text: item.content ?? "" });
  const reject = ({ key }: Item): void => showForm(key, drafts[key] ?? { kind: "reject", text: "" });

  function form(key: string, draft: Draft): VNode {
    const { kind, text } = draft;
    const decision: Decision =
      kind === "edit" ? { type: "accept", key, content: text } : { type: "reject", key, reason: text };
    function claimFocus(): boolean {
      const isWanted = formToFocus.current === key;
      if (isWanted) formToFocus.current = undefined;
      return isWanted;
    }
    function submit(): void {
      setDraft(key, { kind, text });
      decide([key], decision, (refusal) =>
        refusal === undefined ? setDraft(key) : showForm(key, { kind, text, refusal }),
      );
    }
    function cancel(): void {
      setDraft(key);
      focusList();
    }
    return (
      <DecisionForm
        draft={draft}
        claimFocus={claimFocus}
        onChange={(next) => setDraft(key, next)}
        onSubmit={submit}
        onCancel={cancel}
      />
    );
  }

  function row(item: Item): VNode {
    const isOpen = item.key === openKey;
    const draft = drafts[item.key];
    return (
      <ProposalRow
        item={item}
        isOpen={isOpen}
        isRunning={isRunning}
        isEditing={draft?.kind === "edit"}
        canMove={review.isForCodingAgent}
        form={draft && form(item.key, draft)}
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
        label="Proposals. A accepts, E edits, R rejects, Enter shows the evidence, Tab enters a row."
        listRef={list}
        items={items}
        keyOf={({ key }) => key}
        row={row}
        isBusy={isBusy}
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
