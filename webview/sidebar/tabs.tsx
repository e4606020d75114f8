import type { VNode } from "preact";
import { compact } from "../../src/protocol/format";
import { Icon } from "../shared/parts";

export interface Tab {
  id: string;
  title: string;
  /** It stands for the title where the sidebar is too narrow. */
  icon: string;
  count: number;
  content: VNode;
}

export function Tabs({ tabs, active, onSwitch }: { tabs: Tab[]; active: string; onSwitch(id: string): void }): VNode {
  function onChange({ target, currentTarget }: Event): void {
    if (target === currentTarget) onSwitch((target as HTMLElement & { activeid: string }).activeid);
  }
  return (
    <vscode-panels activeid={active} aria-label="Review" onChange={onChange}>
      {tabs.map(({ id, title, icon, count }) => (
        <vscode-panel-tab key={id} id={id} title={title}>
          <Icon name={icon} />
          <span class="title">{title}</span>
          {count > 0 && <span class="badge">{compact(count)}</span>}
        </vscode-panel-tab>
      ))}
      {tabs.map(({ id, content }) => (
        <vscode-panel-view key={`${id}-view`} id={`${id}-view`}>
          {id === active && content}
        </vscode-panel-view>
      ))}
    </vscode-panels>
  );
}
