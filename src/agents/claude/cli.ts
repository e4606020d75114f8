// Claude Code as the Generator: how it is started in a copy, and how its output is read.
import type { AgentJob } from "../../engine/ports";
import type { Settings } from "../../engine/settings";
import type { Exit } from "../../sandbox/process";
import { fields } from "../../transcripts/steps";
import { modelFlag, traceOf, type AgentCli, type InstalledAgent } from "../agent-cli";
import { jsonLines } from "../output";
import { claudeCode } from "./reader";
import { claudeResult } from "./result";
import { limitClaudeSettings } from "./settings";

export function claudeCli(choice: InstalledAgent, settings: Settings, harness?: AgentJob["files"]): AgentCli {
  const args = [
    ...["-p", "--no-session-persistence", ...modelFlag(choice)],
    ...["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
    ...["--permission-mode", "acceptEdits", "--permission-prompts", "none"],
    ...["--tools", "Read,Edit,Write,Glob,Grep,Bash,Skill,Agent"],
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
  return {
    program: choice.program,
    args,
    env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
    prepare: (copy) => limitClaudeSettings(copy, harness),
    prompt,
    read: readClaude,
  };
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
