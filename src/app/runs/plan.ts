// What every kind of run has in common before it starts.
import type { AgentChoice } from "../../agents/clis";
import { sizeReason } from "../../engine/curation/budget";
import type { RunContext } from "../../engine/calls/context";
import type { LearningStore, Embed, Role, Sandbox } from "../../engine/ports";
import type { Score } from "../../engine/scoring/scores";
import type { Settings } from "../../engine/settings";
import type { Edit } from "../../engine/harness/edits";
import { assertWritable } from "../../playbook/edit";
import { byteLength, playbookTokens } from "../../playbook/measure";
import type { Playbook } from "../../playbook/types";
import { grouped } from "../../protocol/format";
import type { RunKind } from "../../protocol/views";
import type { Project } from "../project/project";
import type { Source } from "./conversations/find";

export interface RunRequest {
  kind: RunKind;
  /** What to run on, such as task files by their split. It is stored, so that the run can resume. */
  source: Partial<Record<string, string>>;
  settings: Settings;
  votesOnly: boolean;
  /** The Generator, in place of a model. It is never stored, so that state cannot name a program. */
  agent?: AgentChoice;
  /** The id of the interrupted run that this one continues. */
  resumes?: string;
}

export interface RunResult {
  scores?: Partial<Record<string, Score>>;
  /** The text on which the last test score was measured. */
  measuredText?: string;
  declined?: boolean;
  /** Part of the work got no usable reply, and `message` says which. */
  isPartial?: boolean;
  message?: string;
  /** Figures for scripts. */
  facts?: object;
}

export interface RunTools {
  id: string;
  learningStore: LearningStore;
  embed?: Embed;
  confirmPerfectDev(): Promise<boolean>;
  approveCode(edits: Edit[]): Promise<boolean>;
}

/** Everything has been loaded and checked, and no call has been made. */
export interface Plan extends RunRequest {
  roles: Role[];
  calls: number;
  /** What the run will do, in a sentence. */
  summary: string;
  /** What the user should know beforehand. */
  notes: string[];
  /** Set when the playbook has no room before the run starts. */
  overBudget?: string;
  /** The private text that the run would send. The user must agree to its destination first. */
  preview?: () => string;
  /** Where that text comes from, for a run on conversations. */
  sources?: Source[];
  /** An earlier run has read conversations for this file. */
  wasReadBefore?: boolean;
  /** Figures for scripts. */
  facts?: object;
  /** Commands from a task file that the run would execute. The user must see them first. */
  commands?: string[];
  /** Opens the sandbox that the run needs, and closes it afterwards. */
  within?<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T>;
  perform(run: RunContext, tools: RunTools): Promise<RunResult>;
}

/** Throws if no bullet could be written, and says so if none would fit. */
export function checkRoom(
  project: Project,
  playbook: Playbook,
  { settings, votesOnly }: RunRequest,
): string | undefined {
  assertWritable(playbook);
  const limits = project.limits(settings.tokenBudget);
  if (votesOnly || !sizeReason(playbook, limits)) return undefined;
  return playbookTokens(playbook) > limits.tokenBudget
    ? `The playbook has ${grouped(playbookTokens(playbook))} tokens, over its budget of ${grouped(limits.tokenBudget)}.`
    : `${project.file.name} has ${grouped(byteLength(playbook.text))} bytes, more than Codex reads.`;
}

export const learningRoles = ({ votesOnly }: RunRequest): Role[] =>
  votesOnly ? ["reflector"] : ["reflector", "curator"];
