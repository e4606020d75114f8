// Small pieces that every tab uses.
import type { ComponentChildren, VNode } from "preact";

export const Icon = ({ name }: { name: string }): VNode => (
  <span class={`codicon codicon-${name}`} aria-hidden="true" />
);

interface ActionProps {
  label: string;
  onClick(): void;
}

export function IconButton({
  icon,
  label,
  shortcut,
  onClick,
}: ActionProps & { icon: string; shortcut?: string }): VNode {
  return (
    <vscode-button
      appearance="icon"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={onClick}
    >
      <Icon name={icon} />
    </vscode-button>
  );
}

export const Link = ({ label, onClick }: ActionProps): VNode => (
  <button class="link" onClick={onClick}>
    {label}
  </button>
);

export function Counts({ helpful, harmful }: { helpful: number; harmful: number }): VNode {
  const tone = helpful > harmful ? "helpful" : helpful < harmful ? "harmful" : "";
  const label = `${helpful} helpful, ${harmful} harmful`;
  return (
    <span class={`counts ${tone}`} title={label} role="img" aria-label={label}>
      ▲{helpful} ▼{harmful}
    </span>
  );
}

export function Notice({ icon, children }: { icon: "info" | "warning" | "error"; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${icon}`} role="status">
      <Icon name={icon} />
      <span>{children}</span>
    </div>
  );
}

export function Empty({ children, action }: { children: ComponentChildren; action?: ActionProps }): VNode {
  return (
    <div class="empty">
      <p>{children}</p>
      {action && <vscode-button onClick={action.onClick}>{action.label}</vscode-button>}
    </div>
  );
}

export function Meter({ share, label, tone = "" }: { share: number; label: string; tone?: string }): VNode {
  const percent = Math.min(100, Math.round(share * 100));
  return (
    <div class={`meter ${tone}`} role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div style={{ width: `${percent}%` }} />
    </div>
  );
}

/** Section titles are in capitals in the file, which would shout in a list. */
export const sectionName = (title: string): string =>
  title === title.toUpperCase() ? title.charAt(0) + title.slice(1).toLowerCase() : title;
