// One workspace folder: its instruction file, kept current as files, settings and the ledger change.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  adoptPlanned,
  findInstructionFile,
  isLocalFile,
  noteFileChange,
  plannedProjects,
  Project,
  readReview,
  type ProjectState,
  type Review,
} from "../../app";
import { realpath } from "node:fs/promises";
import * as vscode from "vscode";
import { messageOf, UserError } from "../../base/errors";
import { readSettings, type Settings } from "../../engine/settings";
import { editorDocuments, realPathOf } from "./documents";
import { logError, withoutSecrets } from "./log";
import { debounced, throttled } from "./timing";
import { Watcher } from "./watching";

export type SessionState =
  { state: "no-file" } | { state: "error"; message: string; isUnexpected: boolean } | ({ state: "ready" } & Review);

export function pendingCount(current?: SessionState): number {
  return current?.state === "ready" ? current.proposals.length : 0;
}

export class Session implements vscode.Disposable {
  current: SessionState = { state: "no-file" };
  private project?: Project;
  private loading: Promise<void> = Promise.resolve();
  private readonly afterTyping = debounced(300, () => this.refresh({ fileChanged: true }));
  /** What has happened to the document since it was last read. */
  private edits: { from?: ProjectState; typedIn?: vscode.TextDocument; wasSaved?: boolean } = {};
  private readonly afterFileEvent = throttled(100, () => this.refresh({ relocate: true, fileChanged: true }));
  private readonly afterLedgerEvent = throttled(150, () => this.refresh());
  private readonly watcher: Watcher;
  private isDisposed = false;
  private readonly disposables: vscode.Disposable[];

  constructor(
    readonly folder: vscode.WorkspaceFolder,
    private readonly memory: vscode.Memento,
    private readonly onChange: () => void,
  ) {
    this.watcher = new Watcher(folder, {
      onFile: () => this.afterFileEvent.request(),
      onState: () => this.noteChange(),
    });
    const onDocument = (document: vscode.TextDocument): void => {
      if (this.owns(document)) this.afterTyping.request();
      else if (this.hasAcceptedInto(document)) this.afterLedgerEvent.request();
    };
    this.disposables = [
      this.watcher,
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (this.owns(event.document)) this.noteEdit(event);
        onDocument(event.document);
      }),
      vscode.workspace.onDidSaveTextDocument((document) => (this.edits.wasSaved ||= this.owns(document))),
      vscode.workspace.onDidCloseTextDocument(onDocument),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration("ace", folder) && this.afterFileEvent.request(),
      ),
      this.afterTyping,
      this.afterFileEvent,
      this.afterLedgerEvent,
    ];
    void this.refresh({ relocate: true });
  }

  get configuration(): vscode.WorkspaceConfiguration {
    return vscode.workspace.getConfiguration("ace", this.folder);
  }

  get settings(): Settings {
    const { configuration } = this;
    return readSettings(
      (name) => configuration.get(name),
      (name) => `The setting ace.${name}`,
    );
  }

  /** For display, so it tolerates a bad value that `settings` would refuse. */
  get tokenBudget(): number | undefined {
    return Number(this.configuration.get("tokenBudget")) || undefined;
  }

  /** A file may be planned all the same. */
  get hasNoFile(): boolean {
    return (
      this.current.state === "no-file" ||
      (this.current.state === "ready" && this.current.project.file.isPlanned === true)
    );
  }

  private get chosenFile(): string | undefined {
    const personal = this.memory.get<string>(this.personalChoice);
    if (personal && existsSync(join(this.folder.uri.fsPath, personal))) return personal;
    return this.configuration.get<string>("instructionFile")?.trim() || undefined;
  }

  private get personalChoice(): string {
    return `instructionFile ${this.folder.uri.toString()}`;
  }

  /** The folder's settings are shared with the team, so the choice of a personal file is kept out of them. */
  async useFile(name: string): Promise<void> {
    const isPersonal = isLocalFile(name);
    await this.memory.update(this.personalChoice, isPersonal ? name : undefined);
    await this.refresh({ relocate: true });
    if (isPersonal || (this.current.state === "ready" && this.current.project.file.name === name)) return;
    // The file that would be found anyway needs no setting, which would only break when it is renamed.
    const usual = await findInstructionFile(await realpath(this.folder.uri.fsPath)).catch(() => undefined);
    await this.configuration.update(
      "instructionFile",
      usual?.name === name ? undefined : name,
      vscode.ConfigurationTarget.WorkspaceFolder,
    );
    await this.refresh({ relocate: true });
  }

  /** The state has changed. Where there was no project, a run may have planned a file. */
  noteChange(): void {
    (this.project ? this.afterLedgerEvent : this.afterFileEvent).request();
  }

  owns(document: vscode.TextDocument): boolean {
    return this.project !== undefined && realPathOf(document) === this.project.file.path;
  }

  private hasAcceptedInto(document: vscode.TextDocument): boolean {
    if (this.current.state !== "ready") return false;
    const { project, projectState } = this.current;
    return [...projectState.ledger.placements.values()].some(
      ({ file }) => join(project.root, file) === realPathOf(document),
    );
  }

  /** Of the document as it is this instant. */
  stateOf(document: vscode.TextDocument): ProjectState | undefined {
    if (this.current.state !== "ready" || !this.owns(document)) return undefined;
    return this.current.project.stateOf(document.getText(), this.current.projectState.ledger);
  }

  async requireProject(): Promise<Project> {
    await this.loading;
    if (this.current.state !== "ready") await this.refresh({ relocate: true });
    if (this.current.state === "ready") return this.current.project;
    throw new UserError(
      this.current.state === "error"
        ? this.current.message
        : `${this.folder.name} has no CLAUDE.md, system.md or AGENTS.md.`,
    );
  }

  refresh({ relocate = false, fileChanged = false } = {}): Promise<void> {
    this.loading = this.loading.then(async () => {
      try {
        // A planned file can come to exist with any change.
        const relocates = relocate || this.project?.file.isPlanned;
        if (relocates) await this.locate();
        const { project } = this;
        const typedOn = fileChanged ? this.takeTyping() : undefined;
        if (project) this.current = { state: "ready", ...(await readReview(project)) };
        else if (relocates) this.current = { state: "no-file" };
        // Only a change to the file counts: two windows that answered each other's records would never settle.
        if (fileChanged && this.current.state === "ready" && vscode.workspace.isTrusted)
          await noteFileChange(this.current.project, this.current.projectState, typedOn);
      } catch (error) {
        const message = withoutSecrets(messageOf(error));
        const isNew = this.current.state !== "error" || this.current.message !== message;
        if (isNew) logError(`Reading ${this.folder.name}`, error);
        this.current = { state: "error", message, isUnexpected: !(error instanceof UserError) };
      }
      this.onChange();
    });
    return this.loading;
  }

  /** An undo or a redo says that it is one, and what is typed next starts from its result. */
  private noteEdit({ document, reason, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length === 0 || this.current.state !== "ready") return;
    if (reason !== undefined) this.edits = { from: this.stateOf(document) };
    else this.edits = { from: this.edits.from ?? this.current.projectState, typedIn: document };
  }

  /** The state that the user has typed on. A reload or a revert is no typing: it leaves the document clean with no save. */
  private takeTyping(): ProjectState | undefined {
    const { from, typedIn, wasSaved } = this.edits;
    this.edits = {};
    return typedIn && (typedIn.isDirty || wasSaved) ? from : undefined;
  }

  private async locate(): Promise<void> {
    const root = await realpath(this.folder.uri.fsPath);
    // Watching begins first, or a file that a run plans during the search would be missed.
    this.useProject(root, this.project);
    // A repository's own settings can name the file, so the choice is not trusted to leave the workspace.
    const choice = this.chosenFile === undefined ? undefined : { path: this.chosenFile, trusted: false };
    const found = await findInstructionFile(root, choice).catch((error: unknown) => {
      this.useProject(root, undefined);
      throw error;
    });
    if (found && !choice && vscode.workspace.isTrusted) await adoptPlanned(new Project(root, found, editorDocuments));
    const file = found ?? (await plannedProjects(root, editorDocuments))[0]?.file;
    const isSame = JSON.stringify(file) === JSON.stringify(this.project?.file);
    const onAppend = (): void => this.afterLedgerEvent.request();
    this.useProject(root, isSame ? this.project : file && new Project(root, file, editorDocuments, onAppend));
  }

  private useProject(root: string, project: Project | undefined): void {
    this.project = project;
    if (!this.isDisposed) this.watcher.follow(root, project, this.chosenFile);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const disposable of this.disposables) disposable.dispose();
  }
}
