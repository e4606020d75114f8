// Groups a run's edits into what the user accepts or rejects as one.
import { digest } from "../../base/digest";
import { ownText, parsePlaybook } from "../../playbook/parse";
import { PLAYBOOK_PATH, type Files, type Layout } from "./components";
import type { Edit } from "./edits";
import { isShared } from "./shared-files";

/** Edits that share a file, or of which one names the other's, only make sense together. */
export function toProposals<T extends Edit>(
  edits: T[],
  original: Files,
  layout: Layout,
): { key: string; edits: T[]; originals: Record<string, string> }[] {
  let groups: T[][] = [];
  for (const edit of edits.filter(({ component }) => component !== PLAYBOOK_PATH)) {
    const isRelated = (other: T): boolean =>
      other.component === edit.component ||
      other.content.includes(edit.component) ||
      edit.content.includes(other.component);
    const related = groups.filter((group) => group.some(isRelated));
    groups = [...groups.filter((group) => !related.includes(group)), [...related.flat(), edit]];
  }
  return groups.map((group) => {
    const kept = group.flatMap(({ component: path }) =>
      isShared(path) || original[path] === undefined
        ? []
        : [[path, comparable(path, original[path], layout)!] as const],
    );
    return {
      key: `harness-${digest(...group.flatMap(({ component, content }) => [component, content])).slice(0, 8)}`,
      edits: group,
      originals: Object.fromEntries(kept),
    };
  });
}

/** Bullets come and go in the instruction file without making an edit to the rest of it stale. */
const comparable = (path: string, text: string | undefined, { instructionFile }: Layout): string | undefined =>
  text !== undefined && path === instructionFile ? `${ownText(parsePlaybook(text)).trimEnd()}\n` : text;
