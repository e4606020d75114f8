import { oneLine } from "./content";
import { sectionKey, STANDARD_SECTIONS } from "./sections";
import { formatBullet } from "./syntax";
import type { Bullet, Playbook } from "./types";

export const EXPORT_FORMATS = {
  ace: "The playbook alone, as official ACE reads it",
  json: "Each bullet with its id, section and counts",
  prompt: "The whole file with no ids, counts or markers, for shipping",
};

export type ExportFormat = keyof typeof EXPORT_FORMATS;

/** `bullets` are the playbook's, with the counts to export. */
export function exportPlaybook(playbook: Playbook, bullets: Bullet[], format: ExportFormat): string {
  if (format === "prompt") return shippedPrompt(playbook);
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

function shippedPrompt({ text, region, bullets }: Playbook): string {
  if (!region) return text;
  let body = "";
  let position = region.start;
  for (const { start, contentStart } of bullets) {
    body += `${text.slice(position, start)}- `;
    position = contentStart;
  }
  body = (body + text.slice(position, region.end))
    .replace(/^ *<!--\s*ace:next.*\n?/im, "")
    .replace(/^(- .*\r?\n)\r?\n(?=- )/gm, "$1");
  const [above, below] = [text.slice(0, region.start), text.slice(region.end)];
  const before = region.kind === "bare" ? above : above.replace(/ *<!--[^\n]*-->\s*$/, "");
  const after = region.kind === "marked" ? below.replace(/^.*\n?/, "") : below;
  return before + body.trim() + (text.includes("\r\n") ? "\r\n" : "\n") + after;
}
