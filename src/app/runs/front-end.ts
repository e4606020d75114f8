// What a run needs from the editor or the command line.
import type { AgentChoice } from "../../agents/clis";
import type { Edit } from "../../engine/harness/edits";
import type { Role } from "../../engine/ports";
import type { LiveRun } from "../../protocol/views";
import type { Project } from "../project/project";
import type { Source } from "./conversations/find";
import type { Connection } from "./models";
import type { Plan, RunRequest } from "./plan";

export interface OverBudget {
  problem: string;
  /** A budget that would give room. Unset, the limit is not one that the user can raise. */
  largerBudget?: number;
  canOnlyVote: boolean;
}

export interface Sending {
  /** In words, such as "your conversations". */
  what: string;
  destination: string;
  /** For conversations: where they come from. */
  sources?: Source[];
  /** The chat log that they are read from, if they are not an agent's. */
  log?: string;
}

export interface SendingAnswer {
  choice: "send" | "preview" | "cancel";
  /** The sources, as the user left them. The choice is stored for later runs. */
  sources?: Source[];
}

/** Each question that a run can wait on. A front end that cannot ask answers from its flags, or throws a `UserError`. */
export interface RunQuestions {
  overBudget(question: OverBudget): Promise<"raise" | "votes-only" | "cancel">;
  send(question: Sending): Promise<SendingAnswer>;
  /** Whether these commands from the workspace may run. */
  runCommands(commands: string[]): Promise<boolean>;
  /** Asked during the run: whether to learn although every dev task already passes. */
  perfectDev(): Promise<boolean>;
  /** Asked during the run: whether this model-written code may run. */
  runCode(edits: Edit[]): Promise<boolean>;
}

/** What the user has agreed to before, and is not asked again. */
export interface Consents {
  has(subject: "sending" | "commands", key: string): boolean;
  add(subject: "sending" | "commands", keys: string[]): Promise<void>;
}

export interface RunControls {
  signal: AbortSignal;
  /** Called on every event; `view` is made only when asked for. */
  onProgress(view: () => LiveRun): void;
}

export interface FrontEnd {
  questions: RunQuestions;
  /** Without it, each run asks anew. */
  consents?: Consents;
  /** In a folder with no instruction file, the project depends on the request. */
  projectFor(request: RunRequest): Project | Promise<Project>;
  /** The Generator, if it is an agent. It never comes from stored state. */
  agent(): AgentChoice | undefined;
  /** Shows that the run is being planned. */
  whilePlanning?(planning: Promise<Plan>): void;
  /** Shows the plan. After "changed", the run is planned again from `request`, which this may have altered. */
  review(plan: Plan, request: RunRequest, project: Project): Promise<"start" | "changed" | "cancel">;
  /** Gives undefined if the user chooses no model. `roles` is never empty. */
  connect(roles: Role[]): Promise<Connection | undefined>;
  showPreview(text: string): Promise<void>;
  /** Lets the user watch and stop `work`. Gives undefined, and starts nothing, if they have moved on. */
  supervise<T>(work: (controls: RunControls) => Promise<T>): Promise<T | undefined>;
}
