// The one question that the sidebar can hold.
import * as vscode from "vscode";
import type { Answer, OpenQuestion, Question } from "../../protocol/messages";

const CANCELLED: Answer = { choice: "cancel", checked: [] };

export class Questions implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** It stays in view between an answer and the next asking, as while a preview is made. */
  open?: OpenQuestion;
  private resolve?: (answer: Answer) => void;
  private asked = 0;

  /** Runs `dialogue`, which may ask again and again. Once it is dismissed, every answer is a cancellation. */
  async hold<T>(dialogue: (ask: (question: Question) => Promise<Answer>) => Promise<T>): Promise<T | undefined> {
    this.dismiss();
    const id = this.asked;
    const isCurrent = (): boolean => this.asked === id;
    void vscode.commands.executeCommand("ace.sidebar.focus");
    try {
      const result = await dialogue((question) => {
        if (!isCurrent()) return Promise.resolve(CANCELLED);
        this.show({ ...question, id, isBusy: false });
        return new Promise((resolve) => (this.resolve = resolve));
      });
      return isCurrent() ? result : undefined;
    } finally {
      if (isCurrent()) this.dismiss();
    }
  }

  answer(id: number, answer: Answer): void {
    if (this.open?.id !== id || this.open.isBusy) return;
    this.show({ ...this.open, isBusy: true });
    this.resolve?.(answer);
  }

  /** A late click must not start a run that the user has moved on from. */
  dismiss(): void {
    this.asked++;
    this.resolve?.(CANCELLED);
    this.show(undefined);
  }

  private show(question?: OpenQuestion): void {
    this.open = question;
    this.changed.fire();
  }

  dispose(): void {
    this.dismiss();
    this.changed.dispose();
  }
}
