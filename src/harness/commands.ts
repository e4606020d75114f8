// What a harness's own files make the agent run.
import { parseDocument } from "yaml";
import type { Files } from "./components";
import { isShared, ourPartOf } from "./shared-files";

export const frontMatter = (text: string): string => /^\s*---[ \t]*\r?\n([^]*?)(?:\n---|$)/.exec(text)?.[1] ?? "";

/** A hook or a tool server is a command or an address. */
function commandsUnder(value: unknown): string[] {
  if (!value || typeof value !== "object") return [];
  const { url, command = url, args } = value as Record<string, unknown>;
  if (typeof command !== "string") return Object.values(value).flatMap(commandsUnder);
  return [[command, ...(Array.isArray(args) ? args.map(String) : [])].join(" ")];
}

/** Of a skill or a sub-agent. */
export function commandsInFrontMatter(text: string): string[] {
  const yaml = frontMatter(text);
  const document = parseDocument(yaml);
  // Claude Code reads YAML more leniently than we do.
  if (document.errors.length > 0) return /hooks|mcpServers/.test(yaml) ? [yaml] : [];
  const { hooks, mcpServers } = Object(document.toJS()) as Record<string, unknown>;
  return commandsUnder([hooks, mcpServers]);
}

export const commandsIn = (files: Files): string[] =>
  Object.entries(files).flatMap(([path, text = ""]) =>
    isShared(path) ? commandsUnder(JSON.parse(ourPartOf(path, text))) : commandsInFrontMatter(text),
  );
