import { realpath } from "node:fs/promises";
import {
  adoptPlanned,
  diskDocuments,
  fileToPlan,
  findInstructionFile,
  NeedsConsent,
  plannedFile,
  plannedProjects,
  Project,
  type Purpose,
} from "../app";
import { UserError } from "../base/errors";
import type { Arguments, Flags } from "./flags";

export interface Output {
  json: object;
  text: string;
  /** `text` is a file's content, to be written exactly as it is. */
  isData?: boolean;
  exitCode?: number;
}

export interface Command {
  summary: string;
  /** What follows the flags, such as `ID...`. */
  operands?: string;
  flags: Flags;
  run(args: Arguments): Promise<Output>;
}

export const YES: Flags = { yes: { help: "Give the consents that the editor would ask for." } };

/** Text from files and models must not drive the terminal. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");

export const tell = (message: string): void => void process.stderr.write(`${printable(message)}\n`);

/** Only for reading the ledger. */
export async function findProject(args: Arguments): Promise<Project | undefined> {
  const [root, path] = [await realpath(process.cwd()), args.text("file")];
  const file = await findInstructionFile(root, path === undefined ? undefined : { path, trusted: true });
  return file && new Project(root, file, diskDocuments);
}

/** In a folder with no instruction file, a run with a `purpose` plans one. Other commands take the one planned last. */
export async function openProject(args: Arguments, purpose?: Purpose): Promise<Project> {
  const root = await realpath(process.cwd());
  const path = args.text("file");
  const file =
    (await findInstructionFile(root, path === undefined ? undefined : { path, trusted: true })) ??
    (purpose
      ? plannedFile(root, await fileToPlan(root, purpose))
      : (await plannedProjects(root, diskDocuments))[0]?.file);
  if (!file)
    throw new UserError(
      "This folder has no CLAUDE.md, system.md or AGENTS.md. Create one, or name a file with --file.",
    );
  const project = new Project(root, file, diskDocuments);
  if (!file.isPlanned && path === undefined) await adoptPlanned(project);
  return project;
}

/** For `.catch` on an acceptance. */
export function explainConsent(error: unknown): never {
  throw error instanceof NeedsConsent
    ? new UserError(`${error.message} Nothing was written; pass --yes to write it anyway.`)
    : error;
}
