// Accepting a proposal into another of the files that an agent loads.
import { randomUUID } from "node:crypto";
import { join, posix, resolve } from "node:path";
import { CLAUDE } from "../../agents/claude/profile";
import { CODEX } from "../../agents/codex/profile";
import { isNamedLike } from "../../agents/profiles";
import { UserError } from "../../base/errors";
import { readText } from "../../base/text-file";
import { admit } from "../../engine/curation/admission";
import { exists, listFiles } from "../../git/files";
import { sameTextKey } from "../../playbook/content";
import { pathsIn } from "../../playbook/references";
import { sectionPrefix } from "../../playbook/sections";
import { formatId } from "../../playbook/syntax";
import type { LedgerState } from "../../store/ledger-state";
import type { LedgerRecord } from "../../store/records";
import { excerptPath } from "../../store/state-folder";
import type { Change } from "../project/change";
import { commit } from "../project/commit";
import { openPersonalFile } from "../project/personal-file";
import { PERSONAL_FILE } from "../project/instruction-file";
import type { Project } from "../project/project";
import { ruleBehind } from "../project/rule-index";
import { nextNumber, type PendingBullet, type ProjectState } from "../project/state";
import { createLearningStore } from "../runs/learning-store";
import { accept } from "./decisions";
import { findPending } from "./new-bullets";
import { statementsBeside } from "./tidy";

const isNestedFile = (name: string): boolean =>
  name.includes("/") && [CLAUDE, CODEX].some(({ mainFile }) => isNamedLike(name, mainFile));

/** Those of the same kind as the project's file come first. */
export async function nestedFiles({ root, file }: Project): Promise<string[]> {
  const isSameKind = (name: string): number => Number(file.aliases.some((alias) => isNamedLike(alias, name)));
  const names = (await listFiles(root)).filter(
    (name) => isNestedFile(name) && !name.startsWith(".") && !file.aliases.includes(name),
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

/** They stay pending, in the other file's list. No budget stands in the way, since they were admitted once. */
export async function moveProposals(from: Project, to: Project, proposals: PendingBullet[]): Promise<void> {
  const submissions = proposals.map(({ section, content, evidence, helpful, harmful }) => ({
    type: "ADD",
    section,
    content,
    evidence,
    counts: { helpful, harmful },
  }));
  await createLearningStore(to).submit(randomUUID(), (draftPlaybook, nextNumber) =>
    admit([submissions], draftPlaybook, { tokenBudget: Infinity, editBudget: Infinity, nextNumber }),
  );
  const moved = {
    type: "rejected",
    reason: `Moved to ${to.file.name}.`,
    movedTo: to.file.name,
    at: new Date().toISOString(),
  } as const;
  await from.transact(({ append }) => append(proposals.map(({ key }) => ({ ...moved, key }))));
}

/** The rule's evidence, votes and proof go into the other file's ledger with it. */
function arrivalOf(proposal: PendingBullet, from: Project, { ledger }: ProjectState, there: ProjectState): Change {
  const { key, content, section } = proposal;
  const text = sameTextKey(content);
  const twin = there.playbook.bullets.find((bullet) => sameTextKey(bullet.content) === text);
  if (twin || statementsBeside(there.playbook, []).has(text))
    throw new UserError(`${twin?.id ?? "That file"} already says this.`);
  const id = formatId(sectionPrefix(section), nextNumber(there));
  const votes = [...ledger.votes].filter(([, { bullet }]) => bullet === key);
  const proof = verdictRecords(ledger, key);
  return {
    summary: `Accepted ${id}`,
    accepted: [key],
    add: [{ ...proposal, id, voteIds: votes.map(([id]) => id) }],
    records: [{ ...proposal, id, from: from.file.name }, ...votes.map(([, vote]) => vote), ...proof],
  };
}

const verdictRecords = (ledger: LedgerState, key: string): LedgerRecord[] => [
  ...[...ledger.proofs].flatMap(([name, proof]) => (ruleBehind(ledger, name) === key ? [{ ...proof, key }] : [])),
  ...[ledger.predictions.get(key)].filter((prediction) => prediction !== undefined),
];

export interface Placed {
  file: string;
  id: string;
  /** The file had unsaved edits, so it is left unsaved. */
  isUnsaved?: boolean;
}

/** An acceptance like any other, under an id of that file's. */
export async function acceptInto(project: Project, name: string, fileName: string, force = false): Promise<Placed> {
  const state = await project.readState();
  const proposal = findPending(state, name);
  const { key } = proposal;
  const path = resolve(project.root, fileName);
  const personal = path === join(project.root, PERSONAL_FILE) ? await openPersonalFile(project) : undefined;
  const target = personal?.project ?? (path === project.file.path ? project : await project.other(fileName));
  const file = target.file.name;
  if (target.file.path === project.file.path)
    return { file, id: (await accept(project, [{ proposal: key }], force))[0]! };

  let id = "";
  const plan = (there: ProjectState): Change => {
    const change = arrivalOf(proposal, project, state, there);
    id = change.add![0]!.id;
    return { ...change, heading: personal?.heading };
  };
  await commit(target, plan, force);
  await project.transact(({ append }) => append([{ type: "placed", key, file, id, at: new Date().toISOString() }]));
  const { text, saved } = await project.documents.read(target.file.path);
  return { file, id, isUnsaved: text !== saved || undefined };
}
