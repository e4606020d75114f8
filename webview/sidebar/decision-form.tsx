// Editing a proposal, or giving the reason for rejecting it, in its own row.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../shared/parts";
import { valueOf } from "../shared/toolkit";

export interface Draft {
  kind: "edit" | "reject";
  text: string;
  /** Why it was turned down when it was last sent. */
  refusal?: string;
}

interface Props {
  draft: Draft;
  /** Asked on each drawing, and true once. A form that only scrolls back into view must not take the focus. */
  claimFocus(): boolean;
  onChange(draft: Draft): void;
  onSubmit(): void;
  onCancel(): void;
}

export function DecisionForm({ draft, claimFocus, onChange, onSubmit, onCancel }: Props): VNode {
  const { kind, text, refusal } = draft;
  const form = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLElement>(null);
  // Before the next key arrives, which the list would take for a shortcut.
  useLayoutEffect(() => {
    if (!claimFocus()) return;
    input.current?.focus();
    requestAnimationFrame(() => form.current?.scrollIntoView({ block: "nearest" }));
  });

  function onKeyDown(event: KeyboardEvent): void {
    const submits = event.key === "Enter" && event.target === input.current;
    // Enter also confirms a word in an input method.
    if (event.isComposing || !(submits || event.key === "Escape")) return;
    event.preventDefault();
    (submits ? onSubmit : onCancel)();
  }
  const field = { ref: input, value: text, onInput: (event: Event) => onChange({ ...draft, text: valueOf(event) }) };

  return (
    <div class={refusal ? "form refused" : "form"} ref={form} onKeyDown={onKeyDown}>
      {kind === "edit" ? (
        <vscode-text-area {...field} rows={6} resize="vertical">
          <span class="for-readers">Bullet text</span>
        </vscode-text-area>
      ) : (
        <vscode-text-field {...field} placeholder="Reason (optional)">
          <span class="for-readers">Reason for rejecting</span>
        </vscode-text-field>
      )}
      {refusal && (
        <div class="notice error" role="alert">
          <Icon name="error" />
          <span>{refusal}</span>
        </div>
      )}
      <div class="buttons">
        <vscode-button onClick={onSubmit}>{kind === "edit" ? "Accept" : "Reject"}</vscode-button>
        <vscode-button appearance="secondary" onClick={onCancel}>
          Cancel
        </vscode-button>
      </div>
    </div>
  );
}
