// Whether an agent had a rule in front of it. Few transcripts say, so git and our own history are asked too.
import { stat } from "node:fs/promises";
import { memoised, withRecent } from "../../../base/recent";
import { fileHistory } from "../../../git/file-history";
import { listInstructionFiles } from "../../project/instruction-file";
import { MAX_INSTRUCTION_MB, readText } from "../../../base/text-file";
import type { Instructions } from "../../../transcripts/steps";
import type { Project } from "../../project/project";
import { acceptedAt, type ProjectState } from "../../project/state";
import type { Copy } from "./find";

/** `recorded` is the transcript's own record of what was loaded, where it has one. */
export type HadRule = (copy: Copy, recorded: Instructions | undefined, rule: string) => Promise<boolean>;

const squeeze = (text: string): string => text.replace(/\s+/g, " ");

/** With those of the files that import it. */
async function namesOf({ root, file }: Project): Promise<string[]> {
  const names = [...file.aliases];
  for (const other of await listInstructionFiles(root)) {
    if ((await readText(other.path, MAX_INSTRUCTION_MB)).includes(`@${file.name}`)) names.push(...other.aliases);
  }
  return names;
}

export async function ruleHistory(project: Project, state: ProjectState): Promise<HadRule> {
  const { root, file } = project;
  const names = await namesOf(project);
  const history = fileHistory(root, file.name);
  const savedAt = (await stat(file.path).catch(() => undefined))?.mtime.toISOString();
  const saved = savedAt ? await readText(file.path, MAX_INSTRUCTION_MB) : "";
  const squeezed = withRecent(4, squeeze);
  const acceptanceOf = memoised((rule) => {
    const bullet = state.playbook.bullets.find(({ content }) => content === rule);
    return bullet && acceptedAt(state, bullet);
  });

  return async ({ transcript, startedAt, branch, folder }, recorded, rule) => {
    const isIn = (text: string): boolean => squeezed(text).includes(squeeze(rule));
    if (recorded && (isIn(recorded.text) || !recorded.isPartial)) return isIn(recorded.text);
    if (!names.some((name) => transcript.format.loads?.(name))) return false;
    // An agent loads the file as it starts.
    const isBefore = (time?: string): boolean => folder === root && time !== undefined && time < startedAt;
    if (isBefore(savedAt)) return isIn(saved);
    if (isIn(await history.textAt(startedAt, branch))) return true;
    // Once a rule is committed, a branch that lacks it has lost it from the folder too.
    return isBefore(acceptanceOf(rule)) && !isIn(await history.textAt(startedAt));
  };
}
