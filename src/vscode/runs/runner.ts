// The one run that a window can have going.
import * as vscode from "vscode";
import type { RunControls } from "../../app";
import { UserError } from "../../base/errors";
import type { LiveRun } from "../../protocol/views";
import type { Session } from "../workspace/session";
import { throttled } from "../workspace/timing";

export class Runner implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidStart = this.started.event;
  live?: LiveRun;
  private controller?: AbortController;

  assertIdle(): void {
    if (this.controller) throw new UserError("A run is already going. Stop it first.");
  }

  async run<T>(session: Session, work: (controls: RunControls) => Promise<T>): Promise<T> {
    this.assertIdle();
    this.controller = new AbortController();
    let latest: () => LiveRun;
    const show = throttled(100, () => {
      this.live = latest();
      this.changed.fire();
    });
    const onProgress = (view: () => LiveRun): void => {
      latest = view;
      show.request();
    };
    void vscode.commands.executeCommand("setContext", "ace.running", true);
    void vscode.commands.executeCommand("ace.sidebar.focus");
    this.started.fire();
    try {
      return await work({ signal: this.controller.signal, onProgress });
    } finally {
      show.dispose();
      // A file may have come to exist in the place of the one that the run had planned.
      await session.refresh({ relocate: true });
      this.controller = this.live = undefined;
      this.changed.fire();
      void vscode.commands.executeCommand("setContext", "ace.running", false);
    }
  }

  stop(): void {
    this.controller?.abort();
  }

  dispose(): void {
    this.stop();
    this.changed.dispose();
    this.started.dispose();
  }
}
