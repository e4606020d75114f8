import { isDeepStrictEqual } from "node:util";
import { agentsOf, isForCodingAgent } from "../../agents/profiles";
import { groupBy } from "../../base/groups";
import type { Limits } from "../../engine/curation/budget";
import type { DraftPlaybook } from "../../engine/ports";
import { withRecent } from "../../base/recent";
import { alsoLoaded } from "./also-loaded";
import { parsePlaybook } from "../../playbook/parse";
import { findInstructionFile, USUAL_PATHS, type InstructionFile } from "./instruction-file";
import { branchAt, worktreeOf } from "../../git/worktrees";
import { keepStateName } from "../../store/file-names";
import type { LedgerRecord } from "../../store/records";
import { Ledger, type Transaction } from "../../store/ledger";
import type { LedgerState } from "../../store/ledger-state";
import { creatingOnFirstEdit, type Documents, type DocumentText } from "./documents";
import type { KeyedWording } from "./rule-index";
import { deriveState, hasTaken, lostSince, type ProjectState, type Surroundings } from "./state";
import { createTracker, nowhere } from "./whereabouts";

export type StateOnDisk = ProjectState & { document: DocumentText };

export interface ProjectTransaction extends Transaction {
  /** Reads afresh, and sees what `append` has added. */
  readState(): Promise<StateOnDisk>;
}

/** The rules that a record is about. */
function keysIn(record: LedgerRecord): (string | undefined)[] {
  if (record.type === "voted") return [record.bullet];
  if (record.type === "sighted") return [record.rule];
  if (record.type === "harness-proposed") return [record.replaces];
  if (record.type === "upkeep") return record.items.flatMap(({ members }) => members.map(({ key }) => key));
  return record.type !== "worded" && "key" in record ? [record.key] : [];
}

/** One instruction file and its state. Every use case starts here. */
export class Project {
  readonly ledger: Ledger;
  readonly documents: Documents;
  /** During a write, the editor still draws the text before it. */
  readonly parse = withRecent(2, parsePlaybook);
  private latest?: { state: ProjectState; revision: number };
  private surroundings: Surroundings = { whereabouts: nowhere(), placed: new Set() };
  private readonly track: ReturnType<typeof createTracker>;
  /** The texts behind keys that the ledger has not met. The first record that names one stores it. */
  private readonly newKeys = new Map<string, KeyedWording>();
  private readonly others = new Map<string, Project>();

  /** `root` is a real path. */
  constructor(
    readonly root: string,
    readonly file: InstructionFile,
    documents: Documents,
    onChange?: () => void,
  ) {
    this.documents = file.isPlanned ? creatingOnFirstEdit(documents, file.path) : documents;
    this.ledger = new Ledger(root, this.stateName, onChange);
    this.track = createTracker(root, this.possibleNames);
  }

  get stateName(): string {
    return this.file.stateName ?? this.file.name;
  }

  /** From the workspace: its own, and those that it may have on other branches. */
  get possibleNames(): string[] {
    return [...new Set([this.file.name, this.stateName, ...USUAL_PATHS])];
  }

  get isForCodingAgent(): boolean {
    return isForCodingAgent(this.file.aliases);
  }

  limits(tokenBudget?: number): Limits {
    return {
      tokenBudget: tokenBudget ?? (this.isForCodingAgent ? 5000 : 80_000),
      maxFileBytes: agentsOf(this.file.aliases).find(({ maxFileBytes }) => maxFileBytes)?.maxFileBytes,
    };
  }

  async alsoLoaded(): Promise<DraftPlaybook["elsewhere"]> {
    return this.isForCodingAgent ? alsoLoaded(this.root, this.file) : [];
  }

  /** Another instruction file of this workspace. Its name may come from stored state, so it is not trusted. */
  async other(name: string): Promise<Project> {
    const file = (await findInstructionFile(this.root, { path: name, trusted: false }))!;
    const identity = JSON.stringify(file);
    if (!this.others.has(identity)) this.others.set(identity, new Project(this.root, file, this.documents));
    return this.others.get(identity)!;
  }

  async readState(): Promise<StateOnDisk> {
    return this.readWith(await this.ledger.read());
  }

  /** Runs `work` under the lock. */
  transact<T>(work: (transaction: ProjectTransaction) => Promise<T>): Promise<T> {
    return this.ledger.transact(async ({ ledger, append }) => {
      if (!this.file.isPlanned) await keepStateName(this.root, this.file.name, this.stateName);
      const appendWithWordings = (records: LedgerRecord[]): Promise<void> => {
        const unmet = [...new Set(records.flatMap(keysIn))].flatMap((key) => this.newKeys.get(key ?? "") ?? []);
        const wordings = unmet.filter(({ key }) => ledger.wordings.get(key)?.content === undefined);
        return append([...wordings.map((wording) => ({ type: "worded", ...wording }) as const), ...records]);
      };
      return work({ ledger, append: appendWithWordings, readState: () => this.readWith(ledger) });
    });
  }

  /** One parse for each text, shared by every feature that draws it. The surroundings are those of the last reading. */
  stateOf(text: string, ledger: LedgerState): ProjectState {
    const [playbook, { latest, surroundings }] = [this.parse(text), this];
    if (
      latest?.state.playbook === playbook &&
      latest.state.surroundings === surroundings &&
      latest.revision === ledger.revision
    )
      return latest.state;
    const state = deriveState(playbook, ledger, surroundings, (wording) => this.newKeys.set(wording.key, wording));
    this.latest = { state, revision: ledger.revision };
    return state;
  }

  private async readWith(ledger: LedgerState, followsPlacements = true): Promise<StateOnDisk> {
    const document = await this.documents.read(this.file.path);
    this.noteSurroundings({ worktree: worktreeOf(this.root)?.name, branch: branchAt(this.root) });
    if (followsPlacements && ledger.placements.size > 0) await this.findPlaced(ledger);
    const since = lostSince(this.stateOf(document.text, ledger));
    if (since !== undefined && this.documents.isTrusted?.() !== false)
      this.noteSurroundings({ whereabouts: await this.track(ledger, since) });
    return { ...this.stateOf(document.text, ledger), document };
  }

  /** A proposal that went to another file is pending again once that file shows the acceptance undone. A missing one does not. */
  private async findPlaced({ placements, proposals }: LedgerState): Promise<void> {
    const placed = new Set<string>();
    for (const [name, moves] of groupBy([...placements.values()], ({ file }) => file)) {
      const there = await this.other(name)
        .then(async (other) => other.readWith(await other.ledger.read(), false))
        .catch(() => undefined);
      for (const { key, isUndone } of moves)
        if (!isUndone && (!there || hasTaken(there, proposals.get(key)?.content))) placed.add(key);
    }
    if (!isDeepStrictEqual(placed, this.surroundings.placed)) this.noteSurroundings({ placed });
  }

  /** The object stays the same while nothing changes, so that the derived state does too. */
  private noteSurroundings(news: Partial<Surroundings>): void {
    const isNew = Object.entries(news).some(([name, value]) => this.surroundings[name as keyof Surroundings] !== value);
    if (isNew) this.surroundings = { ...this.surroundings, ...news };
  }
}
