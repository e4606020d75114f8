import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { compact, grouped, plural } from "../src/protocol/format";
import {
  STANDING_LABELS,
  type HarnessView,
  type ProposalDetails,
  type ProposalStanding,
  type ProposalView,
  type ReviewView,
  type UpkeepView,
} from "../src/protocol/views";
import { DecisionForm, type Decision } from "./decision-form";
import { Details, Diff } from "./details";
import { HarnessBody } from "./harness-row";
import { command, send, useKeptState } from "./host";
import { List } from "./list";
import { Counts, Empty, Icon, IconButton, Link } from "./parts";
import { Quote } from "./quote";
import { UPKEEP_ICONS, UpkeepBody, upkeepTitle } from "./upkeep-row";
import { Verdicts } from "./verdicts";

const STANDING_HELP: Record<ProposalStanding, string> = {
  recommended: "Part of the version that scored best on the dev tasks.",
  unvalidated: "No dev score stands behind it.",
  "no-gain": "The dev score did not rise after it was added. Accept All leaves it out.",
  harmful: "It has more harmful than helpful votes. Accept All leaves it out.",
};

type Item = (ProposalView & { kind?: undefined }) | UpkeepView | HarnessView;

const canAccept = ({ kind }: Item): boolean => kind !== "conflict";
const canEdit = ({ kind }: Item): boolean => !kind || kind === "merge";
const signed = (tokens: number): string => `${tokens < 0 ? "−" : "+"}${compact(Math.abs(tokens))} tokens`;
const costOf = (item: Item): number => (item.kind === "harness" ? 0 : item.kind ? -item.tokens : item.tokens);

function Facts({ item, isRunning }: { item: Item; isRunning: boolean }): VNode {
  if (item.kind === "harness") return <span>{plural(item.files.length, "file")}</span>;
  if (item.kind) return <span>{item.kind === "conflict" ? "Reject to keep both" : signed(costOf(item))}</span>;
  const { quote, support, standing } = item;
  return (
    <>
      {quote ? <span>{plural(support, "conversation")}</span> : <Counts {...item} />}
      <span>{signed(item.tokens)}</span>
      {!((isRunning || quote) && standing === "unvalidated") && (
        <span class={`standing ${standing}`} title={STANDING_HELP[standing]}>
          {STANDING_LABELS[standing]}
        </span>
      )}
    </>
  );
}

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
    const form = decision?.key === item.key ? decision : undefined;
    const shown = isOpen && details?.key === item.key ? details : undefined;
    return (
      <div class="entry">
        <Icon
          name={
            item.kind === "harness"
              ? "tools"
              : item.kind
                ? UPKEEP_ICONS[item.kind]
                : isOpen
                  ? "chevron-down"
                  : "chevron-right"
          }
        />
        <div class="body">
          {item.kind && item.kind !== "harness" && (
            <div>
              <strong>{upkeepTitle(item)}</strong> <span class="muted">{item.reason}</span>
            </div>
          )}
          {form?.kind !== "edit" &&
            (item.kind === "harness" ? (
              <HarnessBody item={item} isOpen={isOpen} />
            ) : item.kind ? (
              <UpkeepBody item={item} isOpen={isOpen} />
            ) : (
              <div class="text">{item.content}</div>
            ))}
          {!item.kind && item.quote && !isOpen && !form && <Quote {...item.quote} />}
          {form ? (
            <DecisionForm decision={form} onChange={setDecision} onClose={closeForm} />
          ) : (
            <div class="meta">
              <Facts item={item} isRunning={isRunning} />
              <span class="actions">
                {canAccept(item) && (
                  <IconButton icon="check" label="Accept" shortcut="A" onClick={() => accept(item)} />
                )}
                {canEdit(item) && <IconButton icon="edit" label="Edit" shortcut="E" onClick={() => edit(item)} />}
                <IconButton icon="close" label="Reject" shortcut="R" onClick={() => reject(item)} />
              </span>
            </div>
          )}
          {!item.kind && <Verdicts {...item} />}
          {shown && (
            <div class="details">
              {item.kind ? (
                <Diff lines={shown.diff} />
              ) : (
                <Details proposal={item} details={shown} canMove={review.isForCodingAgent} />
              )}
            </div>
          )}
        </div>
      </div>
    );
  }

  return (
    <>
      <div class="toolbar">
        <vscode-button class="wide" disabled={covered.length === 0} title="Shift+A in the list" onClick={acceptAll}>
          <span slot="start" class="codicon codicon-check-all" aria-hidden="true" />
          Accept All{covered.length < items.length && ` (${grouped(covered.length)} of ${grouped(items.length)})`}
        </vscode-button>
        {cost !== 0 && <span class="muted">{signed(cost)}</span>}
      </div>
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
