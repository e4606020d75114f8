// The one question that the sidebar can hold.
import * as vscode from "vscode";
import type { Answer, OpenQuestion, Question } from "../../protocol/messages";

/** The questions of one command, asked one after another. */
export interface Dialogue {
  /** The user has moved on to another command, so a late answer must not start anything. */
  isOver(): boolean;
  /** Gives undefined if the question is withdrawn. Once answered, it stays in view as busy until `withdraw`. */
  ask(question: Question): Promise<Answer | undefined>;
  withdraw(): void;
}

export class Questions implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  open?: OpenQuestion;
  private current?: Dialogue;
  private resolve?: (answer?: Answer) => void;
  private asked = 0;

  /** Ends the dialogue before it. */
  begin(): Dialogue {
    this.withdraw();
    const dialogue: Dialogue = {
      isOver: () => this.current !== dialogue,
      ask: (question) => (dialogue.isOver() ? Promise.resolve(undefined) : this.ask(question)),
      withdraw: () => void (dialogue.isOver() || this.withdraw()),
    };
    return (this.current = dialogue);
  }

  /** An answer counts once, and only for the question that the user saw. */
  answer(id: number, answer: Answer): void {
    if (this.open?.id !== id || this.open.isBusy) return;
    this.show({ ...this.open, isBusy: true });
    this.resolve?.(answer);
  }

  private ask(question: Question): Promise<Answer | undefined> {
    // A question from a run comes at any moment, and must not take the keys that the user is typing elsewhere.
    if (!this.open) void vscode.commands.executeCommand("ace.sidebar.focus", { preserveFocus: question.interrupts });
    this.show({ ...question, id: ++this.asked, isBusy: false });
    return new Promise((resolve) => (this.resolve = resolve));
  }

  private withdraw(): void {
    this.resolve?.();
    if (this.open) this.show(undefined);
  }

  private show(question?: OpenQuestion): void {
    this.open = question;
    this.changed.fire();
  }

  dispose(): void {
    this.current = undefined;
    this.withdraw();
    this.changed.dispose();
  }
}
