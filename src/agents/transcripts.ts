// Where agents keep their transcripts. A file's own records have the last word on whose it is.
import type { Transcript } from "../transcripts/steps";
import { claudeTranscripts } from "./claude/transcripts";
import { codexTranscripts } from "./codex/transcripts";
import { copilotTranscripts } from "./copilot/transcripts";

/** Of every project on this machine. */
export const agentTranscripts = async (): Promise<Transcript[]> =>
  (await Promise.all([claudeTranscripts(), codexTranscripts(), copilotTranscripts()])).flat();
