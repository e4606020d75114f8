// Proposals to edit the harness.
import { checked, type Edit } from "../../engine/harness/edits";
import { isShared } from "../../engine/harness/shared-files";
import { outsidePlaybook } from "../../playbook/patch";
import { describeEdit } from "../../store/ledger-state";
import type { HarnessProposal } from "../../store/records";
import { layoutOf } from "../harness/files";
import type { FileChange } from "../project/change";
import { planFileWrites } from "../project/file-changes";
import type { Project } from "../project/project";
import { ruleBehind } from "../project/rule-index";
import type { ProjectState } from "../project/state";
import { diffOf } from "./diffs";
import type { Proposal } from "./proposal";

const lastEdits = ({ edits }: HarnessProposal): Edit[] => [
  ...new Map(edits.map((edit) => [edit.component, edit])).values(),
];

/** State can come from a clone, so the limits on an edit apply again. It throws if one is passed. */
export function fileChangesOf(project: Project, proposal: HarnessProposal): FileChange[] {
  const bounds = { ...layoutOf(project), original: proposal.originals, forbids: () => undefined };
  return lastEdits(proposal).map((edit) => {
    const { component: path, change_type, content } = checked(edit, bounds);
    return { path, before: proposal.originals[path], after: change_type === "delete" ? undefined : content };
  });
}

function wasAccepted({ key, applied }: HarnessProposal, { ledger, stands }: ProjectState): boolean {
  const writes = [...ledger.writes.values()].filter(stands);
  const last = writes.findLast(({ accepted }) => accepted.includes(key));
  return last ? !writes.some(({ undoes }) => undoes === last.id) : applied !== undefined;
}

async function proposalFor(project: Project, state: ProjectState, proposal: HarnessProposal): Promise<Proposal[]> {
  const { key, edits, replaces } = proposal;
  const files = fileChangesOf(project, proposal);
  // A crash can leave some of its files written.
  const writes = await planFileWrites(project, files, state.playbook.text);
  const isAccepted = wasAccepted(proposal, state);
  // The user may reword what they have accepted. Only files that are gone again, as on another branch, bring it back.
  const isBack = writes.some(
    ({ path, current }) => !isShared(path) && (current === undefined || !isReworded(current, files, path)),
  );
  if (writes.length === 0 || (isAccepted && !isBack)) return [];

  const bullet = replaces === undefined ? undefined : state.rules.bulletOf(ruleBehind(state.ledger, replaces));
  const inAcceptAll = proposal.inAcceptAll && !isAccepted;
  const diffs = (): { path: string; diff: ReturnType<typeof diffOf> }[] =>
    writes.map(({ path, current = "", result = "" }) => ({ path, diff: diffOf(current, result) }));
  return [
    {
      key,
      name: key,
      title: describeEdit(edits.at(-1)!),
      inAcceptAll,
      standsAlone: true,
      change: () => ({
        summary: `Accepted ${edits.at(-1)!.component}`,
        accepted: [key],
        files,
        remove: bullet ? [{ bullet, reason: "It was promoted to a hook or a skill." }] : [],
      }),
      show: ({ harness }) =>
        harness.push({ kind: "harness", key, inAcceptAll, replaces: bullet?.id, edits, files: diffs() }),
    },
  ];
}

const wordsOutside = (text = ""): string => outsidePlaybook(text).replace(/\s+/g, " ").trim();

const isReworded = (current: string, files: FileChange[], path: string): boolean =>
  wordsOutside(current) !== wordsOutside(files.find((file) => file.path === path)!.before);

export async function harnessProposals(project: Project, state: ProjectState): Promise<Proposal[]> {
  const open = [...state.ledger.harness.values()].filter(({ key }) => !state.ledger.rejections.has(key));
  // One whose lines have been edited since has lapsed.
  return (await Promise.all(open.map((proposal) => proposalFor(project, state, proposal).catch(() => [])))).flat();
}
