import type { Limits } from "../../engine/curation/budget";
import type { DraftPlaybook } from "../../engine/ports";
import { withRecent } from "../../base/recent";
import { alsoLoaded } from "./also-loaded";
import { parsePlaybook } from "../../playbook/parse";
import type { InstructionFile } from "./instruction-file";
import { Ledger, type Transaction } from "../../store/ledger";
import type { LedgerState } from "../../store/ledger-state";
import { creatingOnFirstEdit, type Documents, type DocumentText } from "./documents";
import { deriveState, type ProjectState } from "./state";

const LOADED_EVERY_TURN =
  /(?:^|\/)(?:(?:claude|agents|gemini)(?:\.local|\.override)?\.md|copilot-instructions\.md|\.claude\/rules\/.*)$/i;
const READ_BY_CODEX = /(?:^|\/)agents(?:\.override)?\.md$/i;
const CODEX_MAX_BYTES = 32 * 1024;

export interface Snapshot extends ProjectState {
  document: DocumentText;
}

/** One instruction file and its state. Every use case starts here. */
export class Project {
  readonly ledger: Ledger;
  readonly documents: Documents;
  /** During a write, the editor still draws the text before it. */
  private readonly parse = withRecent(2, parsePlaybook);
  private latest?: { state: ProjectState; revision: number };

  /** `root` is a real path. */
  constructor(
    readonly root: string,
    readonly file: InstructionFile,
    documents: Documents,
    onChange?: () => void,
  ) {
    this.documents = file.isPlanned ? creatingOnFirstEdit(documents, file.path) : documents;
    this.ledger = new Ledger(root, file.name, onChange);
  }

  get isForCodingAgent(): boolean {
    return this.file.aliases.some((name) => LOADED_EVERY_TURN.test(name));
  }

  limits(tokenBudget?: number): Limits {
    return {
      tokenBudget: tokenBudget ?? (this.isForCodingAgent ? 5000 : 80_000),
      maxFileBytes: this.file.aliases.some((name) => READ_BY_CODEX.test(name)) ? CODEX_MAX_BYTES : undefined,
    };
  }

  async alsoLoaded(): Promise<DraftPlaybook["elsewhere"]> {
    return this.isForCodingAgent ? alsoLoaded(this.root, this.file) : [];
  }

  async readState(): Promise<Snapshot> {
    const [ledger, document] = await Promise.all([this.ledger.read(), this.documents.read(this.file.path)]);
    return { ...this.stateOf(document.text, ledger), document };
  }

  /** Runs `work` under the lock. Its `snapshot` reads afresh, and sees what `append` has added. */
  transact<T>(work: (transaction: Transaction & { readState(): Promise<Snapshot> }) => Promise<T>): Promise<T> {
    return this.ledger.transact((transaction) =>
      work({
        ...transaction,
        readState: async () => {
          const document = await this.documents.read(this.file.path);
          return { ...this.stateOf(document.text, transaction.ledger), document };
        },
      }),
    );
  }

  /** One parse for each text, shared by every feature that draws it. */
  stateOf(text: string, ledger: LedgerState): ProjectState {
    const playbook = this.parse(text);
    if (this.latest?.state.playbook !== playbook || this.latest.revision !== ledger.revision)
      this.latest = { state: deriveState(playbook, ledger), revision: ledger.revision };
    return this.latest.state;
  }
}
