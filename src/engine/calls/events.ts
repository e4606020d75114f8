import type { Role, Usage } from "../ports";
import type { Score } from "../scoring/scores";

export type Split = "dev" | "test";

export interface RunSubject {
  key: string;
  label: string;
  group: string;
  text: string;
}

/** The one stream behind the sidebar, the command line and the journal. */
export type RunEvent =
  /** The run starts, or resumes, with these models by role. */
  | { type: "sitting"; models: Record<string, string> }
  /** `work` counts expected model calls; `progress` events add up to it. */
  | { type: "planned"; steps: number; work: number }
  | { type: "progress"; work: number }
  | { type: "phase"; phase: "baseline" | "learning" | "validating" | "testing" | "reading" | "curating" }
  | {
      type: "call";
      key: string;
      basis?: string;
      /** An earlier sitting made this call on another basis. */
      isRedone?: true;
      role: Role;
      system: string;
      user: string;
      reply: string;
      usage: Usage;
    }
  | { type: "call-failed"; key: string; role: Role; message: string; final: boolean; reply?: string; usage?: Usage }
  /** A value that a resumed run must see again. */
  | { type: "memo"; key: string; basis?: string; value: unknown }
  | { type: "step"; step: number; trainScore?: Score; size?: { bullets: number; tokens: number } }
  /** What the run works on. The key of each call holds its subject's key. */
  | { type: "subjects"; subjects: RunSubject[] }
  | { type: "best"; step: number }
  | {
      type: "edit";
      edit: {
        id: string;
        component: string;
        verdict: string;
        rationale: string;
        reason?: string;
        fixed?: string[];
        broke?: string[];
      };
    }
  | { type: "evaluated"; split: Split; step: number; score: Score; byTask: Record<string, number> }
  | { type: "over-budget" };
