// Tells a session when its instruction file, its harness or its stored state changes on disk.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { isLocalFile, isUsualName, layoutOf, nameIn, NEW_FILE_NAMES, type Project } from "../../app";
import { componentOf } from "../../engine/harness/components";
import { ledgerPath } from "../../store/state-folder";
import { logError } from "./log";
import { watchFolder } from "./watch-folder";

interface Listener {
  /** An instruction file changed, came or went. */
  onFile(): void;
  /** A ledger or a file of the harness changed. */
  onState(): void;
}

export class Watcher implements vscode.Disposable {
  private project?: Project;
  private chosenFile?: string;
  private ledgers?: vscode.Disposable & { folder: string };
  private readonly files: vscode.FileSystemWatcher;

  constructor(
    private readonly folder: vscode.WorkspaceFolder,
    private readonly listener: Listener,
  ) {
    this.files = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, "**/*"));
    for (const event of [this.files.onDidChange, this.files.onDidCreate, this.files.onDidDelete])
      event(({ fsPath }) => this.onFileEvent(fsPath));
  }

  /** With no project, the chosen file may yet be created, or a run may plan one. */
  follow(root: string, project?: Project, chosenFile?: string): void {
    this.project = project;
    this.chosenFile = chosenFile;
    const folder = dirname(project?.ledger.path ?? ledgerPath(root, NEW_FILE_NAMES[0]));
    if (folder === this.ledgers?.folder) return;
    this.ledgers?.dispose();
    this.ledgers = {
      folder,
      ...watchFolder(folder, root, {
        // Taking a lock changes nothing, and reading the state may take one.
        onChange: (name) => name?.endsWith(".lock") || this.listener.onState(),
        onError: (error) => logError(`Watching ${folder}`, error),
      }),
    };
  }

  private onFileEvent(path: string): void {
    const { project, chosenFile = "" } = this;
    const name = basename(path);
    if (isUsualName(name) || isLocalFile(name) || name === basename(project?.file.path ?? chosenFile))
      this.listener.onFile();
    else if (project && componentOf(nameIn(this.folder.uri.fsPath, path), layoutOf(project))) this.listener.onState();
  }

  dispose(): void {
    this.files.dispose();
    this.ledgers?.dispose();
  }
}
