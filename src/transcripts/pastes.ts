// Telling what a person typed from what they pasted.
import { clip } from "../engine/roles/blocks";

/** Below this length a message is taken whole. */
const LONG_CHARS = 600;
const MAX_LEAD_IN_CHARS = 300;
const OUTPUT_CHARS_KEPT = 240;
const BOLD = /\*\*[^*\n]{2,200}\*\*/g;

/** A long text with bold headlines is nearly always another agent's report. A line that ends in a colon introduces it. */
export function splitReport(text: string): { typed: string; report: string } {
  if (text.length < LONG_CHARS || (text.match(BOLD)?.length ?? 0) < 2) return { typed: text, report: "" };
  const opening = text.slice(0, MAX_LEAD_IN_CHARS).split(/\*\*|^#/m)[0]!;
  const typed = /^[^\n]*?[:：][ \t]*\n/.exec(opening)?.[0] ?? "";
  return { typed: typed.trim(), report: text.slice(typed.length).trim() };
}

/** Logs, diffs and code are indented, or full of digits and signs. */
function isOutput(line: string): boolean {
  const signs = line.replace(/[\p{L}\p{M} ]+/gu, "").length;
  return /^(?: {2,}|\t)(?![\s*-])/.test(line) || signs > 0.2 * line.length;
}

/** Cuts pasted output down to its ends, so that the sentences around it survive whole. */
export function shortenOutput(text: string): string {
  if (text.length < LONG_CHARS) return text;
  const blocks: { lines: string[]; isOutput: boolean }[] = [];
  let isFenced = false;
  for (const line of text.split("\n").filter((line) => line.trim())) {
    const isFence = line.trimStart().startsWith("```");
    const kind = isFenced || isFence || isOutput(line);
    if (isFence) isFenced = !isFenced;
    if (blocks.at(-1)?.isOutput === kind) blocks.at(-1)!.lines.push(line);
    else blocks.push({ lines: [line], isOutput: kind });
  }
  return blocks
    .map(({ lines, isOutput }) => clip(lines.join("\n"), isOutput ? OUTPUT_CHARS_KEPT : Infinity))
    .join("\n");
}
