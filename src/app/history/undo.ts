// Taking an acceptance back, in whichever files it changed. What it accepted is pending again.
import { UserError } from "../../base/errors";
import { idInKey } from "../../playbook/keys";
import { cutOut } from "../../playbook/parse";
import type { LedgerState, Write } from "../../store/ledger-state";
import type { Change, FileChange } from "../project/change";
import { commit } from "../project/commit";
import { fingerprint } from "../project/held-writes";
import type { Project } from "../project/project";
import { ruleBehind } from "../project/rule-index";
import type { ProjectState } from "../project/state";
import { returning } from "../rules/retired";
import { acceptances, undoKeyOf } from "./history";
import { fileAtVersion } from "./versions";

const reversed = ({ path, before, after }: FileChange): FileChange => ({ path, before: after, after: before });

/** Only those of these rules that are still out of the file. */
function bringingBack(state: ProjectState, keys: string[]): Pick<Change, "add" | "deduct"> {
  const fates = keys.flatMap((key) => state.fates.get(key) ?? []);
  return returning(
    state,
    fates.flatMap((fate) => (fate.kind === "elsewhere" ? [] : fate.bullet)),
  );
}

/** While the playbook is as the write left it, the bytes from before it can come back. */
async function textBefore({ root }: Project, { playbook }: ProjectState, write: Write): Promise<string | undefined> {
  const old =
    fingerprint(playbook) === write.after
      ? await fileAtVersion(root, write.before, playbook).catch(() => undefined)
      : undefined;
  if (!old || old.text.slice(old.region?.start, old.region?.end) !== "")
    return old && fingerprint(old) === write.before ? old.text : undefined;
  // The write started the playbook, so its markers go too, with the blank line above them.
  const [above, , below] = cutOut(playbook);
  return below === ""
    ? above.replace(/(?:\r?\n){1,2}$/, "")
    : above.replace(/(?<=\n)\r?\n$/, "") + below.replace(/^\r?\n/, "");
}

/** Votes that the write saved stay saved, and what the user has changed since stays changed. */
async function reversalOf(project: Project, state: ProjectState, write: Write): Promise<Change> {
  const { id, summary, accepted, added = [], removed, reworded = [], files = [] } = write;
  const { rules, fates, ledger } = state;
  const merged = accepted.find((key) => fates.get(key)?.kind === "merged");
  if (merged) throw new UserError(`${idInKey(merged)} has been merged into another bullet since. Undo that first.`);
  const reason = "You undid its acceptance.";
  const entered = [...accepted, ...added].flatMap((key) => rules.bulletOf(key) ?? []);
  return {
    summary: `Undid: ${summary}`,
    undoes: id,
    remove: entered.map((bullet) => ({ bullet, reason })),
    ...bringingBack(
      state,
      removed.map(({ key }) => key),
    ),
    rewrite: reworded.flatMap(({ key, content }) => {
      const bullet = rules.bulletOf(ruleBehind(ledger, key));
      return bullet ? [{ bullet, content }] : [];
    }),
    files: files.map(reversed),
    // A write that saves votes must leave a text of its own, or an old commit would seem to hold them.
    preferredText: state.unsaved.size === 0 ? await textBefore(project, state, write) : undefined,
  };
}

/** Format 1 kept no write for a harness edit, so its proposal stands in. */
async function reversalOfFormat1(project: Project, state: ProjectState, key: string): Promise<Change> {
  const proposal = state.ledger.harness.get(key);
  if (!proposal?.applied) throw new UserError(`${key} is not an acceptance that can be undone.`);
  const { fileChangesOf } = await import("../proposals/harness");
  return {
    summary: `Undid: Accepted ${proposal.edits.at(-1)!.component}`,
    files: fileChangesOf(project, proposal).map(reversed),
    ...bringingBack(state, proposal.replaces ? [ruleBehind(state.ledger, proposal.replaces)] : []),
    records: [{ type: "harness-applied", key }],
  };
}

/** A file that has moved, or is not in this checkout, cannot give the rule back. The proposal is pending again all the same. */
async function undoPlacement(
  project: Project,
  { placements, proposals }: LedgerState,
  key: string,
  force: boolean,
): Promise<void> {
  const placement = placements.get(key)!;
  const there = await project.other(placement.file).catch(() => undefined);
  const state = await there?.readState();
  const twin = [...(state?.ledger.proposals.values() ?? [])].findLast(
    ({ content }) => content === proposals.get(key)?.content,
  );
  if (there && twin && state?.fates.get(twin.key)?.kind !== "retired") return undo(there, twin.key, force);
  await project.transact(({ append }) => append([{ ...placement, type: "placed", isUndone: true }]));
}

/** `name` is a key from the history, or the name of a proposal that was accepted by itself. */
export async function undo(project: Project, name: string, force = false): Promise<void> {
  const { ledger, surroundings } = await project.readState();
  const isNamed = (key: string): boolean => key === name || ledger.proposals.get(key)?.id === name;
  const placed = [...surroundings.placed].find(isNamed);
  if (placed) return undoPlacement(project, ledger, placed, force);
  async function plan(state: ProjectState): Promise<Change> {
    const write = acceptances(state).findLast(
      (write) => undoKeyOf(write) === name || (write.accepted.length === 1 && isNamed(write.accepted[0]!)),
    );
    const change = await (write ? reversalOf(project, state, write) : reversalOfFormat1(project, state, name));
    if (![change.add, change.remove, change.files].some((items) => items?.length)) throw nothingLeft();
    return change;
  }
  const nothingLeft = (): UserError => new UserError("Nothing of that acceptance is left in the files.");
  if (!(await commit(project, plan, force))) throw nothingLeft();
}
