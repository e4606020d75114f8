import { splitAtFences } from "./block";
import { oneLine, withoutKeep } from "./content";
import { unescapeImports } from "./imports";
import { sectionKey, STANDARD_SECTIONS } from "./sections";
import { formatBullet } from "./syntax";
import type { Bullet, Playbook } from "./types";

export const EXPORT_FORMATS = {
  ace: "The playbook alone, as official ACE reads it",
  json: "Each bullet with its id, section and counts",
  prompt: "The whole file with no ids, counts or markers, for shipping",
};

export type ExportFormat = keyof typeof EXPORT_FORMATS;

/** A bullet's text without what only this extension or a coding agent needs. */
const plainText = (content: string): string =>
  splitAtFences(withoutKeep(content))
    .map(({ isCode, lines }) => (isCode ? lines.join("\n") : unescapeImports(lines.join("\n"))))
    .join("\n");

/** `counted` are the playbook's bullets, with the counts to export. A coding agent's prompt keeps its escapes. */
export function exportPlaybook(
  playbook: Playbook,
  counted: Bullet[],
  format: ExportFormat,
  isForCodingAgent: boolean,
): string {
  if (format === "prompt") return withoutKeep(shippedPrompt(playbook, isForCodingAgent));
  const bullets = counted.map((bullet) => ({ ...bullet, content: plainText(bullet.content) }));
  if (format === "json") {
    return `${JSON.stringify({ bullets: bullets.map(({ id, section, helpful, harmful, content }) => ({ id, section, helpful, harmful, content })) }, null, 2)}\n`;
  }
  // Official ACE adds only to sections that it finds, so the empty ones are written too.
  const sections = new Map(STANDARD_SECTIONS.map(({ title }) => [sectionKey(title), [`## ${title}\n`]]));
  for (const bullet of bullets) {
    const key = sectionKey(bullet.section);
    if (!sections.has(key)) sections.set(key, [`## ${bullet.section}\n`]);
    sections.get(key)!.push(`${formatBullet({ ...bullet, content: oneLine(bullet.content) })}\n`);
  }
  return [...sections.values()].map((lines) => lines.join("")).join("\n");
}

function shippedPrompt({ text, region, bullets }: Playbook, keepsEscapes: boolean): string {
  if (!region) return text;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const withoutCounter = (part: string): string => part.replace(/^ *<!--\s*ace:next.*\r?\n?/im, "");
  let body = "";
  let position = region.start;
  for (const { start, end, content } of bullets) {
    const gap = withoutCounter(text.slice(position, start));
    const item = (keepsEscapes ? content : plainText(content)).replaceAll("\n", eol);
    body += `${gap.trim() ? gap : eol}- ${splitAtFences(content)[0]!.isCode ? eol : ""}${item}`;
    position = end;
  }
  body += withoutCounter(text.slice(position, region.end));
  const [above, below] = [text.slice(0, region.start), text.slice(region.end)];
  const before = region.kind === "bare" ? above : above.replace(/ *<!--[^\n]*-->\s*$/, "");
  const after = region.kind === "marked" ? below.replace(/^.*\n?/, "") : below;
  return before + body.trim() + eol + after;
}
