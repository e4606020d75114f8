import { realpath } from "node:fs/promises";
import { diskDocuments } from "../app/documents";
import { Project } from "../app/project";
import { OverFileLimit } from "../app/write";
import { UserError } from "../engine/errors";
import { findInstructionFile } from "../store/instruction-file";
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

export async function openProject(args: Arguments): Promise<Project> {
  const root = await realpath(process.cwd());
  const path = args.text("file");
  const file = await findInstructionFile(root, path === undefined ? undefined : { path, trusted: true });
  if (!file)
    throw new UserError(
      "This folder has no CLAUDE.md, system.md or AGENTS.md. Create one, or name a file with --file.",
    );
  return new Project(root, file, diskDocuments);
}

/** For `.catch` on an acceptance. */
export function explainConsent(error: unknown): never {
  throw error instanceof OverFileLimit
    ? new UserError(`${error.message} Nothing was written; pass --yes to write it anyway.`)
    : error;
}
