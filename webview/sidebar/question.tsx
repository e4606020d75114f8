// A question that a run waits on.
import "./question.css";
import type { RefObject, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { OpenQuestion } from "../../src/protocol/messages";
import { send, useKeptState } from "../shared/host";
import { Icon } from "../shared/parts";

/** The panel takes the focus only while nothing else in the page has it. No button ever does, so no stray key answers. */
function useIdleFocus(id: number): RefObject<HTMLElement | null> {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    function takeFocus(): void {
      if (document.hasFocus() && document.activeElement === document.body) panel.current?.focus();
    }
    takeFocus();
    addEventListener("focus", takeFocus);
    return () => removeEventListener("focus", takeFocus);
  }, [id]);
  return panel;
}

export function QuestionPanel(question: OpenQuestion): VNode {
  const { id, title, detail, lines, options = [], buttons, interrupts, isBusy } = question;
  // Kept, since the page is dropped whenever the view is hidden.
  const subject = JSON.stringify([id, title, options]);
  const [kept, keep] = useKeptState("question", { subject: "", checked: [] as boolean[] });
  const checked = kept.subject === subject ? kept.checked : options.map(({ isChecked }) => isChecked);
  const hasNothing = options.length > 0 && !checked.includes(true);
  const answer = (choice: string): void => send({ type: "answer", id, choice, checked });

  return (
    <section
      class={`question ${interrupts ? "interrupting" : ""}`}
      role="dialog"
      aria-label={title}
      aria-describedby="question-detail"
      aria-busy={isBusy}
      tabIndex={-1}
      ref={useIdleFocus(id)}
      onKeyDown={({ key }) => key === "Escape" && !interrupts && answer("cancel")}
    >
      <div class="notice info" role={interrupts ? "alert" : undefined}>
        <Icon name={isBusy ? "loading codicon-modifier-spin" : "question"} />
        <strong>{title}</strong>
      </div>
      <div id="question-detail" class="muted">
        {detail}
      </div>
      {lines && (
        <ul class="lines">
          {lines.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ul>
      )}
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
      {/* Each question has new buttons, so that a key that is held down cannot answer the next one. */}
      <div class="buttons" key={id}>
        {buttons.map(({ choice, label, needsOption }, index) => {
          const isDisabled = Boolean(needsOption) && hasNothing;
          return (
            <vscode-button
              key={choice}
              appearance={index === 0 ? "primary" : "secondary"}
              disabled={isDisabled}
              // The second click of a double click was meant for what stood here before.
              onClick={() => isDisabled || answer(choice)}
            >
              {label}
            </vscode-button>
          );
        })}
      </div>
    </section>
  );
}
