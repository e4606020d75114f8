import type { VNode } from "preact";
import type { RejectionView } from "../../src/protocol/views";
import { send } from "../shared/host";
import { List } from "../shared/list";
import { Empty, Icon, IconButton } from "../shared/parts";

const ICONS = { user: "person", code: "shield", retired: "archive", moved: "arrow-right" };

function explain({ by, reason }: RejectionView): string {
  if (by === "user") return reason ? `Rejected by you: ${reason}` : "Rejected by you";
  return by === "retired" ? `Retired. ${reason}` : reason;
}

function restore({ key, restorable }: RejectionView): void {
  if (restorable) send({ type: "restore", key });
}

const row = (rejection: RejectionView): VNode => (
  <div class="entry">
    <Icon name={ICONS[rejection.by]} />
    <div class="body">
      <div class="text clamped" title={rejection.content}>
        {rejection.content || "(no text)"}
      </div>
      <div class="meta">
        <span class="reason">{explain(rejection)}</span>
        {rejection.restorable && (
          <span class="actions">
            <IconButton icon="discard" label="Restore" shortcut="R" onClick={() => restore(rejection)} />
          </span>
        )}
      </div>
    </div>
  </div>
);

export function Rejections({ rejections }: { rejections: RejectionView[] }): VNode {
  if (rejections.length === 0)
    return <Empty>What you reject or retire, and what ACE's own checks refuse, is kept here with the reason.</Empty>;
  return (
    <List
      label="Rejections, newest first. R restores."
      items={rejections}
      keyOf={({ key }) => key}
      row={row}
      shortcuts={{ r: restore }}
    />
  );
}
