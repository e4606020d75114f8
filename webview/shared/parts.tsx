// Small pieces that every tab uses.
import { createContext, type ComponentChildren, type VNode } from "preact";
import { useContext } from "preact/hooks";

/** False inside a row that is not selected, so that Tab does not walk through a whole list. */
export const IsTabStop = createContext(true);

export const useTabIndex = (): number | undefined => (useContext(IsTabStop) ? undefined : -1);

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

/** `description` tells links with one label apart, for a screen reader. */
export function Link({ label, description, onClick }: ActionProps & { description?: string }): VNode {
  return (
    <button
      class="link"
      tabIndex={useTabIndex()}
      aria-label={description && `${label}: ${description}`}
      onClick={onClick}
    >
      {label}
    </button>
  );
}

interface MetaProps {
  children: ComponentChildren;
  actions?: ComponentChildren;
  /** Otherwise the facts keep to one line until the row is selected. */
  wraps?: boolean;
}

/** A row's last line. Its facts give way to its actions. */
export const Meta = ({ children, actions, wraps }: MetaProps): VNode => (
  <div class={wraps ? "meta wraps" : "meta"}>
    <span class="facts">{children}</span>
    {actions && <span class="actions">{actions}</span>}
  </div>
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
