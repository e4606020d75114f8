import { structuredPatch } from "diff";
import type { DiffLine } from "../../protocol/views";

const CONTEXT_LINES = 2;
const KINDS: Partial<Record<string, DiffLine["kind"]>> = { "+": "added", "-": "removed", " ": "context" };

export function diffOf(before: string, after: string): DiffLine[] {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: CONTEXT_LINES });
  return hunks
    .flatMap(({ lines }, index) => (index > 0 ? [" ⋯", ...lines] : lines))
    .flatMap((line) => {
      const kind = KINDS[line[0]!];
      return kind ? [{ kind, text: line.slice(1).trimEnd() }] : [];
    });
}
