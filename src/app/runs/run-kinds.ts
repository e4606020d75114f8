// The kinds of run, and all that differs between them outside their planners.
import type { RunKind } from "../../protocol/views";
import type { Project } from "../project/project";
import type { Plan, RunRequest } from "./plan";

export interface KindOfRun {
  /** It loads on demand, so that listing past runs stays light. */
  planner(): Promise<(project: Project, request: RunRequest) => Promise<Plan>>;
  /** As in "Proof finished". */
  name: string;
  /** It comes before the file's name, as the title of the plan. */
  title: string;
  /** What a run with a single phase is doing. */
  activity?: string;
  /** What its steps and its score are called, if not "step" and "Score". */
  steps?: { unit: string; score: string };
  canResume: boolean;
  /** Who can attempt its tasks. Unset, it has no Generator. */
  generator?: "model or agent" | "agent";
  /** It leaves no proposal, and reads a single task file. */
  onlyScores?: true;
  /** Evolve starts it. In a full playbook, it can still collect votes. */
  learns?: true;
  /** The private text that it sends. The user must agree to its destination first. */
  sends?: string;
  /** The user types its commands, so they need consent only when they come from stored state. */
  hasTypedCommands?: true;
}

export const RUN_KINDS: Record<RunKind, KindOfRun> = {
  evolve: {
    planner: async () => (await import("./kinds/tasks")).planEvolution,
    name: "Run",
    title: "Evolve",
    canResume: true,
    generator: "model or agent",
    learns: true,
  },
  study: {
    planner: async () => (await import("./conversations/plan")).planConversations,
    name: "Run",
    title: "Evolve",
    canResume: true,
    learns: true,
    sends: "your conversations",
  },
  evaluate: {
    planner: async () => (await import("./kinds/tasks")).planEvaluation,
    name: "Evaluation",
    title: "Evaluate",
    activity: "Scoring the file",
    canResume: true,
    generator: "model or agent",
    onlyScores: true,
  },
  teach: {
    planner: async () => (await import("./kinds/teach")).planTeaching,
    name: "Teaching",
    title: "Teach",
    canResume: true,
    sends: "your note and instruction file",
  },
  tidy: {
    planner: async () => (await import("./kinds/tidy")).planTidying,
    name: "Tidy",
    title: "Tidy",
    activity: "Comparing bullets",
    canResume: true,
  },
  prove: {
    planner: async () => (await import("./kinds/prove")).planProof,
    name: "Proof",
    title: "Prove Bullet in",
    activity: "Measuring both ways",
    canResume: true,
    generator: "model or agent",
    onlyScores: true,
  },
  mine: {
    planner: async () => (await import("./kinds/mine")).planMining,
    name: "Task search",
    title: "Create Tasks for",
    activity: "Trying commits",
    canResume: true,
    hasTypedCommands: true,
  },
  harness: {
    planner: async () => (await import("./kinds/harness")).planHarness,
    name: "Harness run",
    title: "Evolve the Harness of",
    steps: { unit: "iteration", score: "pass@1" },
    canResume: true,
    generator: "agent",
  },
  promote: {
    planner: async () => (await import("./kinds/promote")).planPromotion,
    name: "Promotion",
    title: "Promote a Rule of",
    // Its source is a line number, which may name another rule by then.
    canResume: false,
    sends: "this rule and your harness files",
  },
};

/** Whether the command that starts one kind also starts the other, as Evolve does for tasks and for conversations. */
export const shareCommand = (a: RunKind, b: RunKind): boolean =>
  a === b || Boolean(RUN_KINDS[a].learns && RUN_KINDS[b].learns);
