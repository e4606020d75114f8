// A run beside those of the repository's other worktrees and clones, which read the same conversations.
import { digest } from "../../../base/digest";
import type { LearningStore, Vote } from "../../../engine/ports";
import type { Rule } from "../../../engine/curation/rules";
import { storedTextKey } from "../../../playbook/content";
import { plural } from "../../../protocol/format";
import { workspaceRoots } from "../../../git/worktrees";
import { stateFolder } from "../../../store/state-folder";
import { diskDocuments } from "../../project/documents";
import { plannedFile } from "../../project/instruction-file";
import { Project } from "../../project/project";
import type { Found } from "./find";
import { addVoteMarks, readVoteMarks } from "./shared-state";

/** A vote that another checkout has cast reaches this one through git, in the file's counters. */
export function votingOnce(
  learningStore: LearningStore,
  { root, stateName }: Project,
  { sources, isLog }: Found,
  bullets: Rule[],
): LearningStore {
  const texts = new Map(bullets.map(({ key, content }) => [key, storedTextKey(content)]));
  const markOf = ({ bullet, source, tag }: Vote): string => digest(stateName, texts.get(bullet)!, source, tag);
  return {
    ...learningStore,
    async vote(votes) {
      const cast = await readVoteMarks([root, ...(isLog ? [] : sources.map(({ folder }) => folder))]);
      const fresh = votes.filter((vote) => !cast.has(markOf(vote)));
      await learningStore.vote(fresh);
      if (fresh.length > 0) await addVoteMarks(root, fresh.map(markOf));
    },
  };
}

/** What a worktree with state of its own has read is not read here again, so the user must hear where its proposals are. */
export async function describeWaitingElsewhere({ root, file }: Project): Promise<string[]> {
  const notes: string[] = [];
  for (const twin of (await workspaceRoots(root)).filter((twin) => stateFolder(twin) !== stateFolder(root))) {
    const { pending } = await new Project(twin, plannedFile(twin, file.name), diskDocuments).readState();
    const count = pending.filter(({ evidence }) => evidence.some(({ quote }) => quote)).length;
    if (count > 0) notes.push(`The worktree ${twin} has ${plural(count, "proposal")} from them to review.`);
  }
  return notes;
}
