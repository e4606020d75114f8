// Codex as the Generator: how it is started in a copy, and how its output is read.
import { CallFailed, ModelUnavailable, RATE_LIMITED } from "../../base/errors";
import type { Settings } from "../../engine/settings";
import type { Exit } from "../../sandbox/process";
import { fields, list, string, type Fields, type TranscriptStep } from "../../transcripts/steps";
import { modelFlag, traceOf, type AgentCli, type InstalledAgent } from "../agent-cli";
import { briefly, jsonLines } from "../output";

const CODEX_UNAVAILABLE =
  /\b(?:40[1-4]|429)\b|unexpected argument|usage limit|quota exceeded|out of credits|spend cap|sign in again|upgrade to plus|model is not supported|missing environment variable/i;

export function codexCli(choice: InstalledAgent, settings: Settings): AgentCli {
  const args = [
    ...["exec", "--json", "--ephemeral", ...modelFlag(choice)],
    ...["-s", "workspace-write", "-c", 'approval_policy="never"', "-"],
  ];
  // Codex has no turn limit of its own.
  const shouldStop = (stdout: string): boolean =>
    stdout.split('"type":"item.started"').length - 1 > settings.agentMaxTurns;
  return { program: choice.program, args, shouldStop, prompt: (text) => text, read: readCodex };
}

function codexSteps({ type, text, command, aggregated_output, status, changes }: Fields): TranscriptStep[] {
  const conversation = "";
  if (type === "agent_message") return [{ conversation, kind: "agent", text: string(text) }];
  if (type !== "command_execution" && type !== "file_change") return [];
  const action =
    string(command) ||
    `Edit ${list(changes)
      .map(({ path }) => string(path))
      .join(", ")}`;
  return [
    { conversation, kind: "action", text: action },
    ...(status === "completed" ? [] : [{ conversation, kind: "error", text: string(aggregated_output) } as const]),
  ];
}

function readCodex({ stdout, stderr, code, wasStopped }: Exit): ReturnType<AgentCli["read"]> {
  const events = jsonLines(stdout).map(fields);
  const end = events.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
  if (!wasStopped && end?.type !== "turn.completed") {
    const message = `Codex failed: ${briefly(string(fields(end?.error).message) || stderr || `exit code ${code}`)}`;
    if (CODEX_UNAVAILABLE.test(message)) throw new ModelUnavailable(message);
    // Codex has retried already, except at capacity.
    throw new CallFailed(message, /at capacity/i.test(message) ? RATE_LIMITED : { permanent: true });
  }
  const steps = events.filter(({ type }) => type === "item.completed").flatMap(({ item }) => codexSteps(fields(item)));
  const { input_tokens = 0, cached_input_tokens = 0, output_tokens = 0 } = fields(end?.usage);
  return {
    answer: steps.findLast(({ kind }) => kind === "agent")?.text ?? "",
    trace: traceOf(steps) + (wasStopped ? "\n(It reached its limit of turns.)" : ""),
    usage: {
      inputTokens: Number(input_tokens),
      cachedTokens: Number(cached_input_tokens),
      outputTokens: Number(output_tokens),
    },
  };
}
