// What all worktrees must agree on, since they all see the same conversations. It is kept in git's own folder.
import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../../../base/errors";
import { parseJson } from "../../../base/json";
import { repositoryAt } from "../../../git/worktrees";
import { prepareToWrite, stateFolder } from "../../../store/state-folder";
import { ignoreMissing } from "../../../base/text-file";

const [LEFT_OUT, VOTES] = ["left-out.json", "votes"];

const Sources = z.array(z.object({ agent: z.string(), folder: z.string() }));

export type SourceName = z.output<typeof Sources>[number];

/** Outside git, the workspace's own state serves. */
function pathOf(root: string, name: string): string {
  const repository = repositoryAt(root);
  return join(repository ? join(repository.common, "ace") : stateFolder(root), name);
}

async function readyPathOf(root: string, name: string): Promise<string> {
  const path = pathOf(root, name);
  await (dirname(path) === stateFolder(root) ? prepareToWrite(root, path) : mkdir(dirname(path), { recursive: true }));
  return path;
}

/** The choice may have been made before the workspace was a repository. */
export async function readLeftOut(root: string): Promise<SourceName[]> {
  for (const path of [pathOf(root, LEFT_OUT), join(stateFolder(root), LEFT_OUT)]) {
    const text = await readFile(path, "utf8").catch(ignoreMissing);
    if (text === undefined) continue;
    const { data } = Sources.safeParse(parseJson(text));
    // Going on without the list would send what the user held back.
    if (!data) throw new UserError(`${path} is damaged. Delete it, and choose again what to leave out.`);
    return data;
  }
  return [];
}

export const writeLeftOut = async (root: string, sources: SourceName[]): Promise<void> =>
  writeFile(await readyPathOf(root, LEFT_OUT), JSON.stringify(Sources.parse(sources)));

/** The marks of the votes that conversations have cast in any of these checkouts. */
export async function readVoteMarks(checkouts: string[]): Promise<Set<string>> {
  const paths = new Set(checkouts.map((checkout) => pathOf(checkout, VOTES)));
  const texts = await Promise.all([...paths].map((path) => readFile(path, "utf8").catch(() => "")));
  return new Set(texts.flatMap((text) => text.split("\n")));
}

export const addVoteMarks = async (root: string, marks: string[]): Promise<void> =>
  appendFile(await readyPathOf(root, VOTES), `\n${marks.join("\n")}`);
