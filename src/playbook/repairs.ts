// Edits that mend a problem in the file, where there is only one sensible way.
import { lineEndNear, splitLines } from "./lines";
import { END_MARKER, formatBullet, formatId, markerOn } from "./syntax";
import type { Playbook, Problem, TextEdit } from "./types";

const LOOSE_BULLET =
  /^\W*([a-z]{1,10}-\d{1,9})?\W*helpful\s*=\s*(\d{1,9})?\S*?[\s,]*(?:harmful\s*=\s*(\d{1,9})?[^\s:]*)?\s*(?::+\s*|\s)(\S.*)$/i;

export function repairOf(
  playbook: Playbook,
  { kind, line: index }: Problem,
  nextNumber: number,
): { title: string; edits: TextEdit[] } | undefined {
  const lines = splitLines(playbook.text);
  const line = lines[index]!;
  const removal = (at: number): TextEdit => ({
    start: lines[at]!.start,
    end: lines[at + 1]?.start ?? lines[at]!.end,
    text: "",
  });

  if (kind === "malformed-bullet") {
    const [, id = formatId("misc", nextNumber), helpful = 0, harmful = 0, content] = LOOSE_BULLET.exec(line.text) ?? [];
    const text =
      content && formatBullet({ id, section: "", helpful: Number(helpful), harmful: Number(harmful), content });
    return text ? { title: "Write it as a bullet", edits: [{ start: line.start, end: line.end, text }] } : undefined;
  }
  if (kind !== "broken-marker") return undefined;
  if (markerOn(line.text) === "end") return { title: "Remove this marker", edits: [removal(index)] };
  if (index >= playbook.region!.line) {
    const previous = lines.findLastIndex(({ text }, at) => at < index && markerOn(text));
    const closesFirst = markerOn(lines[previous]!.text) === "end";
    // Joining would pull the user's text between the two into the playbook.
    if (closesFirst && playbook.text.slice(lines[previous]!.end, line.start).trim()) return undefined;
    return {
      title: "Join it to the first playbook",
      edits: closesFirst ? [removal(previous), removal(index)] : [removal(index)],
    };
  }
  const end = Math.max(line.end, playbook.bullets.at(-1)?.end ?? 0, playbook.counter?.end ?? 0);
  return {
    title: "End the playbook after its last bullet",
    edits: [{ start: end, end, text: lineEndNear(playbook.text, end) + END_MARKER }],
  };
}
