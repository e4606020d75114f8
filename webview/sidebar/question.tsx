// A question that a run waits on.
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Answer, OpenQuestion } from "../../src/protocol/messages";
import { send, useKeptState } from "../shared/host";
import { Icon } from "../shared/parts";

export function QuestionPanel({ id, title, detail, options, isBusy }: OpenQuestion): VNode {
  // Kept, since the page is dropped whenever the view is hidden.
  const subject = JSON.stringify([id, title, options]);
  const [kept, keep] = useKeptState("question", { subject: "", checked: [] as boolean[] });
  const checked = kept.subject === subject ? kept.checked : options.map(({ isChecked }) => isChecked);
  const hasNothing = options.length > 0 && !checked.includes(true);
  const answer = (choice: Answer["choice"]) => (): void => send({ type: "answer", id, choice, checked });
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), [id]);

  return (
    <section
      class="question"
      role="dialog"
      aria-label={title}
      tabIndex={-1}
      ref={panel}
      onKeyDown={({ key }) => key === "Escape" && answer("cancel")()}
    >
      <div class="notice info">
        <Icon name={isBusy ? "loading codicon-modifier-spin" : "question"} />
        <strong>{title}</strong>
      </div>
      <div class="muted">{detail}</div>
      {options.map(({ label, description }, index) => (
        <vscode-checkbox
          key={`${label} ${description}`}
          checked={checked[index]}
          onChange={({ currentTarget }) => {
            const isChecked = (currentTarget as HTMLInputElement).checked;
            if (isChecked !== checked[index]) keep({ subject, checked: checked.with(index, isChecked) });
          }}
        >
          {label}
          <div class="muted">{description}</div>
        </vscode-checkbox>
      ))}
      <div class="buttons">
        <vscode-button disabled={hasNothing} onClick={() => hasNothing || answer("send")()}>
          Send
        </vscode-button>
        <vscode-button appearance="secondary" onClick={answer("preview")}>
          Preview
        </vscode-button>
        <vscode-button appearance="secondary" onClick={answer("cancel")}>
          Cancel
        </vscode-button>
      </div>
    </section>
  );
}
