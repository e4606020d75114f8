// How each agent is started in a copy, and how its output is read. None has its permission checks or sandbox turned off.
import { formatRemarks } from "../engine/from-conversations/episode";
import { CallFailed, ModelUnavailable, RATE_LIMITED } from "../base/errors";
import type { AgentJob, Usage } from "../engine/ports";
import { clip } from "../engine/roles/blocks";
import type { Settings } from "../engine/settings";
import { claudeCode } from "./claude/reader";
import { matchResults } from "../transcripts/conversation";
import { redactPrivate } from "../transcripts/privacy";
import { toRemarks } from "../transcripts/remarks";
import { fields, list, string, type Fields, type TranscriptStep } from "../transcripts/steps";
import { briefly, claudeResult, jsonLines } from "./claude/result";
import { shellCommand, type Exit, type Launch } from "../sandbox/process";

const MAX_TRACE_STEPS = 60;
const CODEX_UNAVAILABLE =
  /\b(?:40[1-4]|429)\b|unexpected argument|usage limit|quota exceeded|out of credits|spend cap|sign in again|upgrade to plus|model is not supported|missing environment variable/i;

export type AgentChoice =
  | { agent: "claude" | "codex"; program: string; model?: string; allow?: string[] }
  | { agent: "command"; command: string };

export interface AgentCli extends Pick<Launch, "env" | "shouldStop"> {
  program: string;
  args: string[];
  prompt(text: string): string;
  read(exit: Exit): { answer: string; trace: string; usage?: Usage };
}

export const AGENT_NAMES = { claude: "Claude Code", codex: "Codex", command: "your command" };

/** The instruction file that each agent is sure to read. */
export const NATIVE_FILES = { claude: "CLAUDE.md", codex: "AGENTS.md", command: undefined };

function traceOf(steps: TranscriptStep[]): string {
  matchResults(steps);
  return formatRemarks(toRemarks(steps, MAX_TRACE_STEPS, { fromStrangers: false }));
}

export function agentCli(choice: AgentChoice, settings: Settings, harness?: AgentJob["files"]): AgentCli {
  if (choice.agent === "command") return { ...shellCommand(choice.command), prompt: (text) => text, read: readCommand };
  const model = choice.model ? [`--model=${choice.model}`] : [];
  if (choice.agent === "codex") {
    const args = [
      "exec",
      "--json",
      "-s",
      "workspace-write",
      "-c",
      'approval_policy="never"',
      "--ephemeral",
      ...model,
      "-",
    ];
    // Codex has no turn limit of its own.
    const shouldStop = (stdout: string): boolean =>
      stdout.split('"type":"item.started"').length - 1 > settings.agentMaxTurns;
    return { program: choice.program, args, shouldStop, prompt: (text) => text, read: readCodex };
  }
  const args = [
    ...[
      "-p",
      "--input-format",
      "stream-json",
      "--output-format",
      "stream-json",
      "--verbose",
      "--no-session-persistence",
      ...model,
    ],
    ...[
      "--permission-mode",
      "acceptEdits",
      "--permission-prompts",
      "none",
      "--tools",
      "Read,Edit,Write,Glob,Grep,Bash,Skill,Agent",
    ],
    ...["--max-turns", String(settings.agentMaxTurns), "--max-budget-usd", String(settings.agentMaxCost)],
    ...["--strict-mcp-config", ...(harness?.[".mcp.json"] ? ["--mcp-config=.mcp.json"] : [])],
    ...(harness ? [] : ["--settings", '{"disableAllHooks":true}']),
    ...(choice.allow ?? []).map((rule) => `--allowedTools=${rule}`),
  ];
  // Attachments stay on, since skills and nested instruction files reach the agent as such. The CLI looks for an
  // `@path` or a slash command only in a message's last block, so an empty one lets the task through word for word.
  const prompt = (task: string): string => {
    const content = [task, ""].map((text) => ({ type: "text", text }));
    return `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
  };
  return { program: choice.program, args, env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" }, prompt, read: readClaude };
}

function readCommand({ code, stdout, stderr }: Exit): ReturnType<AgentCli["read"]> {
  if (code === 127) throw new ModelUnavailable(`The agent command was not found: ${briefly(stderr)}`);
  if (code !== 0)
    throw new CallFailed(`The agent command exited with ${code}: ${briefly(stderr)}`, { permanent: true });
  return { answer: stdout.trim(), trace: redactPrivate(clip(stderr, 20_000), false) };
}

function readClaude(exit: Exit): ReturnType<AgentCli["read"]> {
  const { result, subtype, spent } = claudeResult(exit);
  const reader = claudeCode.createReader();
  const steps = jsonLines(exit.stdout)
    .flatMap((record) => reader.read(fields(record)) ?? [])
    .filter(({ kind }) => kind !== "prompt");
  const limit = subtype.startsWith("error_max_") ? "\n(It reached its limit of turns or cost.)" : "";
  return { answer: result, trace: traceOf(steps) + limit, usage: spent };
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
