import { realpath } from "node:fs/promises";
import { diskDocuments } from "../app/documents";
import { Project } from "../app/project";
import { NeedsConsent } from "../app/write";
import { UserError } from "../engine/errors";
import { findInstructionFile } from "../store/instruction-file";
import { plannedFile, readPlannedFile, settlePlanOn, type NewFileName } from "../store/planned-file";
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

/** `toMake` gives the file that a first acceptance would create, for a command that can start from nothing. */
export async function openProject(
  args: Arguments,
  toMake?: (root: string) => Promise<NewFileName> | NewFileName,
): Promise<Project> {
  const root = await realpath(process.cwd());
  const path = args.text("file");
  const found = await findInstructionFile(root, path === undefined ? undefined : { path, trusted: true });
  if (found && path === undefined) await settlePlanOn(root, found);
  const file = found ?? (await readPlannedFile(root)) ?? (toMake && plannedFile(root, await toMake(root)));
  if (!file)
    throw new UserError(
      "This folder has no CLAUDE.md, system.md or AGENTS.md. Create one, or name a file with --file.",
    );
  return new Project(root, file, diskDocuments);
}

/** For `.catch` on an acceptance. */
export function explainConsent(error: unknown): never {
  throw error instanceof NeedsConsent
    ? new UserError(`${error.message} Nothing was written; pass --yes to write it anyway.`)
    : error;
}
