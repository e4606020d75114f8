// The user's installed `claude` CLI as a plain model. It signs in by itself; we never see its credentials.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Model, Role } from "../../engine/ports";
import { claudeResult } from "./result";
import { runProgram } from "../../sandbox/process";

const TIMEOUT_MS = 300_000;
const AS_PLAIN_MODEL = [
  "-p",
  "--output-format",
  "json",
  "--safe-mode",
  "--tools",
  "",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
];

/** Without this, an `@path` in a prompt reads that file, even with no tools. */
const NO_ATTACHMENTS = { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" };

/** A prompt that starts with a slash would be taken for a command. */
const asPrompt = (text: string): string => (/^\s*\//.test(text) ? `Task:\n${text}` : text);

export function createClaudeModel(program: string, names: Record<Role, string>): Model {
  return {
    async complete({ role, system, user }, signal) {
      const cwd = await mkdtemp(join(tmpdir(), "ace-call-"));
      try {
        await writeFile(join(cwd, "system.txt"), system);
        const args = [...AS_PLAIN_MODEL, "--system-prompt-file", "system.txt", `--model=${names[role]}`];
        const exit = await runProgram(program, args, {
          cwd,
          env: NO_ATTACHMENTS,
          input: asPrompt(user),
          timeoutMs: TIMEOUT_MS,
          signal,
        });
        const { result, stop_reason, spent } = claudeResult(exit);
        return { text: result, cutOff: stop_reason === "max_tokens", usage: spent };
      } finally {
        await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}
