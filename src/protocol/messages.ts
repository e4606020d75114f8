// Messages between the extension and its sidebar.
import * as z from "zod/mini";
import type { LiveRun, PastRun, ProposalDetails, ReviewView } from "./views";

/** The only commands that the sidebar may run, each under `ace.`. */
const SIDEBAR_COMMANDS = [
  "evolve",
  "stop",
  "saveCounts",
  "switchFile",
  "tidy",
  "showReport",
  "createFile",
  "teach",
  "walkthrough",
  "showLog",
] as const;

export interface Question {
  title: string;
  detail: string;
  /** Commands or paths, shown exactly. */
  lines?: string[];
  /** Those that the user can leave out. */
  options?: { label: string; description: string; isChecked: boolean }[];
  /** The first is the usual answer. One with `needsOption` is disabled while no option is checked. */
  buttons: { choice: string; label: string; needsOption?: boolean }[];
  /** A run asks it in mid-course. It takes no focus, and Escape does not answer it with "cancel". */
  interrupts?: boolean;
}

export type OpenQuestion = Question & { id: number; isBusy: boolean };

const Answer = z.object({ choice: z.string(), checked: z.array(z.boolean()) });
export type Answer = z.output<typeof Answer>;

/** What takes rows out of a list. */
const Decision = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("accept"),
    key: z.string(),
    content: z.optional(z.string()),
    keep: z.optional(z.string()),
  }),
  z.object({ type: z.literal("acceptInto"), key: z.string(), file: z.optional(z.string()) }),
  /** Names what the user saw, so that a proposal that arrives meanwhile is not accepted unseen. */
  z.object({ type: z.literal("acceptAll"), keys: z.array(z.string()) }),
  z.object({ type: z.literal("reject"), key: z.string(), reason: z.string() }),
  z.object({ type: z.literal("restore"), key: z.string() }),
  z.object({ type: z.literal("retire"), id: z.string(), content: z.string() }),
]);
export type Decision = z.output<typeof Decision>;

export const Intent = z.discriminatedUnion("type", [
  /** Also asks for the state, when the page starts. */
  z.object({ type: z.literal("browse"), query: z.string(), section: z.optional(z.string()), limit: z.int() }),
  z.object({ type: z.literal("command"), name: z.enum(SIDEBAR_COMMANDS) }),
  z.object({ type: z.literal("answer"), id: z.int(), ...Answer.shape }),
  z.object({ type: z.literal("resume"), id: z.string() }),
  z.object({ type: z.literal("inspect"), key: z.string() }),
  /** `decided` answers it. With `hasForm`, the page shows a refusal itself. */
  z.object({ type: z.literal("decide"), id: z.string(), decision: Decision, hasForm: z.boolean() }),
  z.object({ type: z.literal("promote"), line: z.int() }),
  z.object({ type: z.literal("prove"), key: z.string() }),
  z.object({ type: z.literal("copyEvidence"), key: z.string() }),
  z.object({ type: z.literal("openExcerpt"), episode: z.string(), quote: z.string() }),
  z.object({ type: z.literal("reveal"), line: z.int().check(z.gte(0)) }),
]);

export type Intent = z.output<typeof Intent>;

/** Any page sends this for an error that it did not catch. */
export const PageError = z.object({ type: z.literal("error"), message: z.string(), stack: z.string() });
export type PageError = z.output<typeof PageError>;

export type WorkspaceView =
  | { state: "no-folder" }
  | { state: "no-file" }
  | { state: "error"; message: string; isUnexpected: boolean }
  | { state: "ready"; review: ReviewView; lastRun?: PastRun; trusted: boolean };

export type Update =
  | { type: "workspace"; workspace: WorkspaceView }
  | { type: "run"; run: LiveRun | null }
  | { type: "question"; question: OpenQuestion | null }
  | { type: "details"; details: ProposalDetails }
  | { type: "decided"; id: string; refusal?: string }
  | { type: "showProposals" };
