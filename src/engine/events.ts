import type { Role, Usage } from "./ports";
import type { Score } from "./scores";

export type Split = "dev" | "test";

/** The one stream behind the sidebar, the command line and the journal. */
export type RunEvent =
  /** `work` counts expected model calls; `progress` events add up to it. */
  | { type: "planned"; steps: number; work: number }
  | { type: "progress"; work: number }
  | { type: "phase"; phase: "baseline" | "learning" | "validating" | "testing" | "reading" | "curating" }
  | { type: "call"; key: string; role: Role; system: string; user: string; reply: string; usage: Usage }
  | { type: "call-failed"; key: string; role: Role; message: string; final: boolean; usage?: Usage }
  /** A value that a resumed run must see again. */
  | { type: "memo"; key: string; value: unknown }
  | { type: "step"; step: number; trainScore?: Score }
  | { type: "evaluated"; split: Split; step: number; score: Score; byTask: Record<string, number> }
  | { type: "over-budget" };
