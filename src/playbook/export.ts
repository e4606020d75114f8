import { oneLine } from "./content";
import { sectionKey, STANDARD_SECTIONS, standardIndex } from "./sections";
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
  const own = new Set(bullets.map(({ section }) => section).filter((title) => standardIndex(title) === -1));
  const lineOf = (bullet: Bullet): string => `${formatBullet({ ...bullet, content: oneLine(bullet.content) })}\n`;
  return [...STANDARD_SECTIONS.map(({ title }) => title), ...own]
    .map(
      (title) =>
        `## ${title}\n${bullets
          .filter(({ section }) => sectionKey(section) === sectionKey(title))
          .map(lineOf)
          .join("")}`,
    )
    .join("\n");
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
  const before = text.slice(0, region.start).replace(region.kind === "bare" ? /^(?!)/ : / *<!--[^\n]*-->\s*$/, "");
  const after = text.slice(region.end).replace(region.kind === "marked" ? /^.*\n?/ : /^(?!)/, "");
  return before + body.trim() + (text.includes("\r\n") ? "\r\n" : "\n") + after;
}
