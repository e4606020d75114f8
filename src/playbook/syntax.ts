import type { Bullet, Counts } from "./types";

export const START_MARKER = "<!-- ace:playbook -->";
export const END_MARKER = "<!-- /ace:playbook -->";
export const KEEP_COMMENT = "<!-- ace:keep -->";

export const formatCounter = (next: number): string => `<!-- ace:next ${next} -->`;
export const formatCounts = ({ helpful, harmful }: Counts): string => `helpful=${helpful} harmful=${harmful} ::`;
export const formatBullet = (bullet: Bullet): string => `[${bullet.id}] ${formatCounts(bullet)} ${bullet.content}`;
export const formatId = (prefix: string, number: number): string => `${prefix}-${String(number).padStart(5, "0")}`;

export const idNumber = (id: string): number => Number(id.slice(id.indexOf("-") + 1));
export const idPrefix = (id: string): string => id.slice(0, id.indexOf("-"));

export const ID_PATTERN = String.raw`[a-z]{1,10}-\d{1,9}`;
export const COUNTS_PATTERN = String.raw`helpful\s*=\s*(\d{1,9})[\s,]*harmful\s*=\s*(\d{1,9})`;

/** Groups: the lead before `[`, the id, helpful, harmful. The match ends where the bullet's text begins. */
export const BULLET_HEAD = new RegExp(
  String.raw`^( {0,3}(?:[-*+] +)?)\[(${ID_PATTERN})\](?:\s*${COUNTS_PATTERN}\s*(?:::)?|\s*::|(?=\s|$))\s*`,
  "i",
);

export const LOOKS_LIKE_BULLET = /^ {0,3}(?:[-*+] +)?\S{0,24}\s*helpful\s*=/i;
export const HEADING = /^ {0,3}#{1,6}[ \t]+(\S.*)$/s;
export const COUNTER = /^ {0,3}<!--\s*ace:next\s+(\d{1,9})\s*-->\s*$/i;

const MARKER = /^ {0,3}<!--\s*(\/?ace:playbook|flashrsi:ace-playbook)\s*-->\s*$/i;

export type Marker = "start" | "end" | "flashrsi";

export function markerOn(line: string): Marker | undefined {
  const name = MARKER.exec(line)?.[1]?.toLowerCase();
  if (!name) return undefined;
  return name.startsWith("/") ? "end" : name.startsWith("ace") ? "start" : "flashrsi";
}
