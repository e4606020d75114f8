import type { VNode } from "preact";
import type { RejectionView } from "../src/protocol/views";
import { send } from "./host";
import { List } from "./list";
import { Empty, Icon, IconButton } from "./parts";

function restore({ key, restorable }: RejectionView): void {
  if (restorable) send({ type: "restore", key });
}

const row = (rejection: RejectionView): VNode => (
  <div class="entry">
    <Icon name={rejection.by === "user" ? "person" : "shield"} />
    <div class="body">
      <div class="text clamped" title={rejection.content}>
        {rejection.content || "(no text)"}
      </div>
      <div class="meta">
        <span class="reason">
          {rejection.by === "user"
            ? `Rejected by you${rejection.reason ? `: ${rejection.reason}` : ""}`
            : rejection.reason}
        </span>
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
    return <Empty>What you reject, and what ACE's own checks refuse, is kept here with the reason.</Empty>;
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
