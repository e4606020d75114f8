import type { VNode } from "preact";
import type { RejectionView } from "../../src/protocol/views";
import { List } from "../shared/list";
import { Empty, Icon, IconButton, Meta } from "../shared/parts";
import { decide, useIsBusy } from "./deciding";

const ICONS = { user: "person", code: "shield", retired: "archive", moved: "arrow-right" };

function explain({ by, reason }: RejectionView): string {
  if (by === "user") return reason ? `Rejected by you: ${reason}` : "Rejected by you";
  return by === "retired" ? `Retired. ${reason}` : reason;
}

function restore({ key, restorable }: RejectionView): void {
  if (restorable) decide([key], { type: "restore", key });
}

const row = (rejection: RejectionView): VNode => (
  <div class="entry">
    <Icon name={ICONS[rejection.by]} />
    <div class="body">
      <div class="text clamped" title={rejection.content}>
        {rejection.content || "(no text)"}
      </div>
      <Meta
        wraps
        actions={
          rejection.restorable && (
            <IconButton icon="discard" label="Restore" shortcut="R" onClick={() => restore(rejection)} />
          )
        }
      >
        {explain(rejection)}
      </Meta>
    </div>
  </div>
);

export function Rejections({ rejections }: { rejections: RejectionView[] }): VNode {
  const isBusy = useIsBusy();
  if (rejections.length === 0)
    return <Empty>What you reject or retire, and what ACE's own checks refuse, is kept here with the reason.</Empty>;
  return (
    <List
      label="Rejections, newest first. R restores."
      items={rejections}
      keyOf={({ key }) => key}
      row={row}
      isBusy={isBusy}
      shortcuts={{ r: restore }}
    />
  );
}
