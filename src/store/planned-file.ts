// An instruction file that does not exist yet. Proposals wait under its name, and the first acceptance creates it.
import { access, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import type { InstructionFile } from "./instruction-file";
import { assertNoLinks, ledgerPath, stateFolder, themesPath, writeStateFile } from "./state-folder";
import { ignoreMissing } from "./text-file";

export const NEW_FILE_NAMES = ["CLAUDE.md", "AGENTS.md", "system.md"] as const;
export type NewFileName = (typeof NEW_FILE_NAMES)[number];

const notePath = (root: string): string => join(stateFolder(root), "planned");

export const plannedFile = (root: string, name: NewFileName): InstructionFile => ({
  path: join(root, name),
  name,
  aliases: [name],
  isPlanned: true,
});

export async function readPlannedFile(root: string): Promise<InstructionFile | undefined> {
  const noted = await readFile(notePath(root), "utf8").catch(ignoreMissing);
  const name = NEW_FILE_NAMES.find((name) => name === noted);
  return name && plannedFile(root, name);
}

/** Whatever waits for a planned file goes to `file`, which is another planned one or the one that came to exist. */
export async function settlePlanOn(root: string, file: InstructionFile): Promise<void> {
  const planned = await readPlannedFile(root);
  for (const pathOf of planned && planned.name !== file.name ? [themesPath, ledgerPath] : []) {
    const [from, to] = [pathOf(root, planned!.name), pathOf(root, file.name)];
    await assertNoLinks(root, from);
    // A file that has state of its own keeps it.
    await access(to).catch(() => rename(from, to).catch(ignoreMissing));
  }
  if (file.isPlanned) await writeStateFile(root, notePath(root), file.name);
  else if (planned) await rm(notePath(root), { force: true });
}
