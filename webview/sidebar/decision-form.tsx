// Editing a proposal, or giving the reason for rejecting it, in its own row.
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { send } from "../shared/host";
import { valueOf } from "../shared/toolkit";

export interface Decision {
  kind: "edit" | "reject";
  key: string;
  text: string;
}

interface Props {
  decision: Decision;
  onChange(decision: Decision): void;
  onClose(): void;
}

export function DecisionForm({ decision, onChange, onClose }: Props): VNode {
  const { kind, key, text } = decision;
  const input = useRef<HTMLElement>(null);
  useEffect(() => input.current?.focus(), [kind]);

  function submit(): void {
    send(kind === "edit" ? { type: "accept", key, content: text } : { type: "reject", key, reason: text });
    onClose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    // Enter also confirms a word in an input method.
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    (event.key === "Enter" ? submit : onClose)();
  }
  const field = {
    ref: input,
    value: text,
    onKeyDown,
    onInput: (event: Event) => onChange({ ...decision, text: valueOf(event) }),
  };

  return (
    <div class="form">
      {kind === "edit" ? (
        <vscode-text-area {...field} rows={6} resize="vertical">
          <span class="for-readers">Bullet text</span>
        </vscode-text-area>
      ) : (
        <vscode-text-field {...field} placeholder="Reason (optional)">
          <span class="for-readers">Reason for rejecting</span>
        </vscode-text-field>
      )}
      <div class="buttons">
        <vscode-button onClick={submit}>{kind === "edit" ? "Accept" : "Reject"}</vscode-button>
        <vscode-button appearance="secondary" onClick={onClose}>
          Cancel
        </vscode-button>
      </div>
    </div>
  );
}
