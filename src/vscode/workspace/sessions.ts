// The window's folders, and which of them the sidebar shows.
import * as vscode from "vscode";
import type { ProjectState } from "../../app";
import { UserError } from "../../base/errors";
import { logged } from "./log";
import { Session } from "./session";

export class Sessions implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = (listener: () => unknown): vscode.Disposable =>
    this.changed.event(logged("Showing a change", listener));
  all: Session[] = [];
  private chosen?: Session;
  private readonly disposables = [
    this.changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.matchFolders()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.changed.fire()),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      const owner = editor && this.ownerOf(editor.document);
      if (owner && owner !== this.active) this.choose(owner);
    }),
  ];

  constructor(private readonly memory: vscode.Memento) {
    this.matchFolders();
  }

  get active(): Session | undefined {
    return this.chosen ?? this.all.find(({ current }) => current.state !== "no-file") ?? this.all[0];
  }

  requireActive(): Session {
    if (!this.active) throw new UserError("Open a folder first.");
    return this.active;
  }

  /** By its folder's URI, as a link in a hover names it. */
  requireAt(folder?: string): Session {
    return this.all.find((session) => session.folder.uri.toString() === folder) ?? this.requireActive();
  }

  choose(session: Session): void {
    this.chosen = session;
    this.changed.fire();
  }

  ownerOf(document: vscode.TextDocument): Session | undefined {
    return this.all.find((session) => session.owns(document));
  }

  stateOf(document: vscode.TextDocument): ProjectState | undefined {
    return this.ownerOf(document)?.stateOf(document);
  }

  private matchFolders(): void {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const before = this.all;
    this.all = folders.map(
      (folder) =>
        before.find((session) => session.folder.uri.fsPath === folder.uri.fsPath) ??
        new Session(folder, this.memory, () => this.changed.fire()),
    );
    for (const gone of before.filter((session) => !this.all.includes(session))) gone.dispose();
    if (this.chosen && !this.all.includes(this.chosen)) this.chosen = undefined;
    this.changed.fire();
  }

  dispose(): void {
    for (const disposable of [...this.all, ...this.disposables]) disposable.dispose();
  }
}
