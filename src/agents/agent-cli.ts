// What the launchers of all agents share.
import { formatRemarks } from "../engine/from-conversations/episode";
import type { Usage } from "../engine/ports";
import type { Exit, Launch } from "../sandbox/process";
import { matchResults } from "../transcripts/conversation";
import { toRemarks } from "../transcripts/remarks";
import type { TranscriptStep } from "../transcripts/steps";

const MAX_TRACE_STEPS = 60;

export interface InstalledAgent {
  program: string;
  model?: string;
  allow?: string[];
}

export interface AgentCli extends Pick<Launch, "env" | "shouldStop"> {
  program: string;
  args: string[];
  /** Makes a copy safe to start the agent in. */
  prepare?(copy: string): Promise<void>;
  prompt(text: string): string;
  read(exit: Exit): { answer: string; trace: string; usage?: Usage };
}

export const modelFlag = ({ model }: InstalledAgent): string[] => (model ? [`--model=${model}`] : []);

export function traceOf(steps: TranscriptStep[]): string {
  matchResults(steps);
  return formatRemarks(toRemarks(steps, MAX_TRACE_STEPS, { fromStrangers: false }));
}
