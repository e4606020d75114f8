// What a harness's own files make the agent run.
import { parse } from "yaml";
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

/** Hooks and tool servers, in a skill or a sub-agent. Where no command can be picked out, the whole front matter stands in. */
export function commandsInFrontMatter(text: string): string[] {
  const yaml = frontMatter(text);
  const whole = /(?:^|[{,])\W*(?:hooks|mcpServers)\W*:/m.test(yaml) ? [yaml] : [];
  try {
    const { hooks, mcpServers } = Object(parse(yaml, { merge: true, logLevel: "error" })) as Record<string, unknown>;
    const commands = commandsUnder([hooks, mcpServers]);
    return commands.length > 0 ? commands : whole;
  } catch {
    // Claude Code reads YAML more leniently than we do.
    return whole;
  }
}

export const commandsIn = (files: Files): string[] =>
  Object.entries(files).flatMap(([path, text = ""]) =>
    isShared(path) ? commandsUnder(JSON.parse(ourPartOf(path, text))) : commandsInFrontMatter(text),
  );
