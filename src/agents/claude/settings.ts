// With no terminal, Claude Code obeys a repository's settings unasked, and they can run commands and redirect the key.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { clearPath, putFile } from "../../sandbox/copies";

const SETTINGS_FILES = [".claude/settings.json", ".claude/settings.local.json"];
const KEPT = ["permissions", "sandbox", "model", "outputStyle"];

/** Hooks stay only in a file that is among `approved`, whose commands the user has seen. */
export async function limitClaudeSettings(copy: string, approved: Record<string, string | null> = {}): Promise<void> {
  for (const path of SETTINGS_FILES) {
    const kept = approved[path] ? [...KEPT, "hooks"] : KEPT;
    const entries = await readFile(join(copy, path), "utf8")
      .then((text) => Object.entries(JSON.parse(text.trim()) as object))
      .catch(() => undefined);
    if (!entries) await clearPath(copy, path);
    else if (entries.some(([key]) => !kept.includes(key)))
      await putFile(copy, path, JSON.stringify(Object.fromEntries(entries.filter(([key]) => kept.includes(key)))));
  }
}
