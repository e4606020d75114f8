// One row among the proposals: a new bullet, a suggestion of Tidy, or an edit to the harness.
import type { VNode } from "preact";
import { compact, plural } from "../../src/protocol/format";
import { cautionAbout, describeSupport } from "../../src/protocol/rule-wording";
import {
  STANDING_LABELS,
  type HarnessView,
  type ProposalDetails,
  type ProposalStanding,
  type ProposalView,
  type TidyView,
} from "../../src/protocol/views";
import { Details, Diff } from "./details";
import { HarnessBody } from "./harness-row";
import { Counts, Icon, IconButton, Meta } from "../shared/parts";
import { Quote } from "./quote";
import { TIDY_ICONS, TidyBody, tidyTitle } from "./tidy-row";
import { Verdicts } from "./verdicts";

const STANDING_HELP: Record<ProposalStanding, string> = {
  recommended: "Part of the version that scored best on the dev tasks.",
  unvalidated: "No dev score stands behind it.",
  "no-gain": "The dev score did not rise after it was added. Accept All leaves it out.",
  harmful: "It has more harmful than helpful votes. Accept All leaves it out.",
};

/** A new bullet has no `kind`. */
export type Item = (ProposalView & { kind?: undefined }) | TidyView | HarnessView;

export const canAccept = ({ kind }: Item): boolean => kind !== "conflict";
export const canEdit = ({ kind }: Item): boolean => !kind || kind === "merge";
export const signed = (tokens: number): string => `${tokens < 0 ? "−" : "+"}${compact(Math.abs(tokens))} tokens`;

export function costOf(item: Item): number {
  if (item.kind === "harness") return 0;
  return item.kind ? -item.tokens : item.tokens;
}

function iconOf({ kind }: Item, isOpen: boolean): string {
  if (kind) return kind === "harness" ? "tools" : TIDY_ICONS[kind];
  return isOpen ? "chevron-down" : "chevron-right";
}

function Body({ item, isOpen }: { item: Item; isOpen: boolean }): VNode {
  if (!item.kind) return <div class="text">{item.content}</div>;
  return item.kind === "harness" ? (
    <HarnessBody item={item} isOpen={isOpen} />
  ) : (
    <TidyBody item={item} isOpen={isOpen} />
  );
}

function Summary({ item, isRunning }: { item: Item; isRunning: boolean }): VNode {
  if (item.kind === "harness") return <span>{plural(item.files.length, "file")}</span>;
  if (item.kind) return <span>{item.kind === "conflict" ? "Reject to keep both" : signed(costOf(item))}</span>;
  const { quote, standing } = item;
  return (
    <>
      {!quote && <Counts {...item} />}
      <span>{signed(item.tokens)}</span>
      {!((isRunning || quote) && standing === "unvalidated") && (
        <span class={`standing ${standing}`} title={STANDING_HELP[standing]}>
          {STANDING_LABELS[standing]}
        </span>
      )}
    </>
  );
}

interface Props {
  item: Item;
  isOpen: boolean;
  isRunning: boolean;
  /** The form stands in for the text. */
  isEditing: boolean;
  canMove: boolean;
  form?: VNode;
  details?: ProposalDetails;
  actions: Record<"accept" | "edit" | "reject", (item: Item) => void>;
}

export function ProposalRow({ item, isOpen, isRunning, isEditing, canMove, form, details, actions }: Props): VNode {
  const buttons = (
    <>
      {canAccept(item) && <IconButton icon="check" label="Accept" shortcut="A" onClick={() => actions.accept(item)} />}
      {canEdit(item) && <IconButton icon="edit" label="Edit" shortcut="E" onClick={() => actions.edit(item)} />}
      <IconButton icon="close" label="Reject" shortcut="R" onClick={() => actions.reject(item)} />
    </>
  );
  return (
    <div class="entry">
      <Icon name={iconOf(item, isOpen)} />
      <div class="body">
        {item.kind && item.kind !== "harness" && (
          <div>
            <strong>{tidyTitle(item)}</strong> <span class="muted why">{item.reason}</span>
          </div>
        )}
        {!isEditing && <Body item={item} isOpen={isOpen} />}
        {!item.kind && item.quote && !isOpen && !form && <Quote {...item.quote} />}
        {!item.kind && item.quote && !form && <div class="support">{describeSupport(item)}</div>}
        {!item.kind && cautionAbout(item) && <div class="caution">{cautionAbout(item)}</div>}
        {form ?? (
          <Meta actions={buttons}>
            <Summary item={item} isRunning={isRunning} />
          </Meta>
        )}
        {!item.kind && <Verdicts {...item} isExplained={isOpen} />}
        {!item.kind && isOpen && item.standing !== "unvalidated" && (
          <div class="support">{STANDING_HELP[item.standing]}</div>
        )}
        {details && (
          <div class="details">
            {item.kind ? (
              <Diff lines={details.diff} />
            ) : (
              <Details proposal={item} details={details} canMove={canMove} />
            )}
          </div>
        )}
      </div>
    </div>
  );
}
