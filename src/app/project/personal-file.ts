// CLAUDE.local.md, whose rules are for one person and must not reach the team.
import { appendFile, mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { CLAUDE } from "../../agents/claude/profile";
import { sharedFilesOf } from "../../agents/profiles";
import { exists } from "../../git/files";
import { git } from "../../git/git";
import { assertNoLinks } from "../../store/state-folder";
import { PERSONAL_FILE, plannedFile } from "./instruction-file";
import { Project } from "./project";

const HEADING = "# Personal instructions\n";

/** Git goes on tracking such a file whatever it is told to ignore. */
export const isTrackedByGit = async (root: string, name: string): Promise<boolean> =>
  Boolean(await git(root, ["ls-files", "--", `:(literal)${name}`]).catch(() => ""));

async function keepOutOfGit(root: string): Promise<void> {
  if (await git(root, ["check-ignore", "--no-index", PERSONAL_FILE], { okUpTo: 1 }).catch(() => "not a repository"))
    return;
  const exclude = resolve(root, (await git(root, ["rev-parse", "--git-path", "info/exclude"])).trim());
  await mkdir(dirname(exclude), { recursive: true });
  await appendFile(exclude, `\n${PERSONAL_FILE}\n`);
}

/** `heading` is what its first write must put at its top. */
export async function openPersonalFile(from: Project): Promise<{ project: Project; heading?: string }> {
  const { root, documents } = from;
  await assertNoLinks(root, join(root, PERSONAL_FILE));
  await keepOutOfGit(root);
  const own = new Project(root, plannedFile(root, PERSONAL_FILE), documents);
  if (await exists(root, PERSONAL_FILE)) {
    // A file that only imports another would pass a personal rule on to the team's.
    const found = await from.other(PERSONAL_FILE);
    return found.file.path === own.file.path ? { project: found } : { project: own, heading: `${HEADING}\n` };
  }
  // Once this file exists, Claude Code no longer reads AGENTS.md by itself.
  const { fallbackFile } = CLAUDE;
  const hidesAgents =
    (from.file.name === fallbackFile || (await exists(root, fallbackFile))) &&
    !(await Promise.all(sharedFilesOf(CLAUDE).map((name) => exists(root, name)))).includes(true);
  return { project: own, heading: `${HEADING}\n${hidesAgents ? `@${fallbackFile}\n\n` : ""}` };
}
