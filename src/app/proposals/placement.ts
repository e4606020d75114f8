// Accepting a proposal into another of the files that an agent loads.
import { randomUUID } from "node:crypto";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix, resolve } from "node:path";
import { admit } from "../../engine/curation/admission";
import { UserError } from "../../base/errors";
import type { AdmissionResult } from "../../engine/ports";
import { lineEndNear } from "../../playbook/lines";
import { pathsIn } from "../../playbook/references";
import { exists, listFiles } from "../../git/files";
import { git } from "../../git/git";
import { findInstructionFile } from "../project/instruction-file";
import { assertNoLinks, excerptPath } from "../../store/state-folder";
import { readText } from "../../base/text-file";
import { accept, findPending } from "./decisions";
import { createLearningStore } from "../runs/learning-store";
import { Project } from "../project/project";
import type { PendingBullet } from "../project/state";

export const PERSONAL_FILE = "CLAUDE.local.md";

const PERSONAL_HEADING = "# Personal instructions";
const NESTED_FILE = /\/(?:claude|agents)\.md$/i;

/** Those of the same kind as the project's file come first. */
export async function nestedFiles({ root, file }: Project): Promise<string[]> {
  const isSameKind = (name: string): number =>
    Number(file.aliases.some((alias) => posix.basename(alias).toLowerCase() === posix.basename(name).toLowerCase()));
  const names = (await listFiles(root)).filter(
    (name) => NESTED_FILE.test(name) && !name.startsWith(".") && !file.aliases.includes(name),
  );
  return names.sort((a, b) => isSameKind(b) - isSameKind(a));
}

/** The deepest nested file whose folder holds every path of the workspace that the proposal and its evidence name. */
export async function suggestPlace(
  project: Project,
  { content, evidence }: PendingBullet,
): Promise<string | undefined> {
  const { root } = project;
  const nested = project.isForCodingAgent ? await nestedFiles(project) : [];
  if (nested.length === 0) return undefined;
  const excerpts = await Promise.all(
    evidence.map(async ({ quote }) => (quote ? readText(excerptPath(root, quote.episode), 1).catch(() => "") : "")),
  );
  const texts = [
    content,
    ...evidence.flatMap(({ question, mistake, approach, insight }) => [question, mistake, approach, insight]),
    ...excerpts,
  ];
  const paths = pathsIn(
    texts
      .join("\n")
      .replaceAll("\\", "/")
      .replaceAll(`${root.replaceAll("\\", "/")}/`, " "),
  ).map((path) => posix.normalize(path));
  const isOurs = async (path: string): Promise<boolean> => !path.startsWith(".") && exists(root, path.split("/")[0]!);
  const ours = (await Promise.all(paths.map(async (path) => ((await isOurs(path)) ? [path] : [])))).flat();
  const fitting = nested.filter(
    (name) => ours.length > 0 && ours.every((path) => `${path}/`.startsWith(`${posix.dirname(name)}/`)),
  );
  return fitting.sort((a, b) => b.split("/").length - a.split("/").length)[0];
}

/** A file that only leads to another would pass a personal rule on to the team's. */
async function makePersonalFileItsOwn({ root, documents }: Project): Promise<void> {
  const path = join(root, PERSONAL_FILE);
  await assertNoLinks(root, path);
  if ((await findInstructionFile(root, { path, trusted: false }))!.path === path) return;
  const { text } = await documents.read(path);
  const start = Number(text.startsWith("\uFEFF"));
  await documents.edit(path, text, [{ start, end: start, text: PERSONAL_HEADING + lineEndNear(text, 0).repeat(2) }]);
}

async function readyPersonalFile(project: Project): Promise<void> {
  const { root } = project;
  if (await exists(root, PERSONAL_FILE)) return makePersonalFileItsOwn(project);
  // Once this file exists, Claude Code no longer reads AGENTS.md by itself.
  const hidesAgents =
    (project.file.name === "AGENTS.md" || (await exists(root, "AGENTS.md"))) &&
    !(await exists(root, "CLAUDE.md")) &&
    !(await exists(root, ".claude/CLAUDE.md"));
  await writeFile(join(root, PERSONAL_FILE), `${PERSONAL_HEADING}\n${hidesAgents ? "\n@AGENTS.md\n" : ""}`, {
    flag: "wx",
  });
  if (await git(root, ["check-ignore", PERSONAL_FILE], { okUpTo: 1 }).catch(() => "not a repository")) return;
  const exclude = resolve(root, (await git(root, ["rev-parse", "--git-path", "info/exclude"])).trim());
  await mkdir(dirname(exclude), { recursive: true });
  await appendFile(exclude, `\n${PERSONAL_FILE}\n`);
}

/** No budget stands in the way, since these were admitted once. */
function proposeIn(target: Project, proposals: PendingBullet[], heedsRejections: boolean): Promise<AdmissionResult[]> {
  const submissions = proposals.map(({ section, content, evidence, helpful, harmful }) => ({
    type: "ADD",
    section,
    content,
    evidence,
    counts: { helpful, harmful },
  }));
  const limits = { tokenBudget: Infinity, editBudget: Infinity };
  return createLearningStore(target).submit(randomUUID(), (draftPlaybook, nextNumber) =>
    admit([submissions], heedsRejections ? draftPlaybook : { ...draftPlaybook, rejections: [] }, {
      ...limits,
      nextNumber,
    }),
  );
}

/** They stay pending, in the other file's list. */
export async function moveProposals(from: Project, to: Project, proposals: PendingBullet[]): Promise<void> {
  await proposeIn(to, proposals, true);
  const moved = {
    type: "rejected",
    reason: `Moved to ${to.file.name}.`,
    movedTo: to.file.name,
    at: new Date().toISOString(),
  } as const;
  await from.transact(({ append }) => append(proposals.map(({ key }) => ({ ...moved, key }))));
}

/** The proposal takes its counts and evidence along, and gets an id of that file's. */
export async function acceptInto(
  project: Project,
  name: string,
  fileName: string,
  force = false,
): Promise<{ file: string; id: string }> {
  const proposal = findPending(await project.readState(), name);
  const { key, content } = proposal;
  const isPersonal = resolve(project.root, fileName) === join(project.root, PERSONAL_FILE);
  if (isPersonal) await readyPersonalFile(project);
  const isOwnFile = resolve(project.root, fileName) === project.file.path;
  const file =
    isOwnFile && !isPersonal
      ? project.file
      : (await findInstructionFile(project.root, { path: fileName, trusted: false }))!;
  if (isPersonal && file.name !== PERSONAL_FILE)
    throw new UserError(`${PERSONAL_FILE} leads to ${file.name}. Save it, and try again.`);
  if (file.path === project.file.path)
    return { file: file.name, id: (await accept(project, [{ proposal: key }], force))[0]! };

  const target = new Project(project.root, file, project.documents);
  const admissions = await proposeIn(target, [proposal], false);
  const twin = (await target.readState()).pending.find((proposal) => proposal.content === content);
  if (!twin)
    throw new UserError(
      `It was not added to ${file.name}. ${admissions.find((admission) => admission.kind === "refuse")?.reason ?? ""}`,
    );
  const [id] = await accept(target, [{ proposal: twin.key }], force);
  const reason = `Accepted into ${file.name} as ${id}.`;
  await project.transact(({ append }) =>
    append([{ type: "rejected", key, reason, movedTo: file.name, at: new Date().toISOString() }]),
  );
  return { file: file.name, id: id! };
}
