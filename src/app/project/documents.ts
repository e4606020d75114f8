import { writeFile } from "node:fs/promises";
import { applyEdits } from "../../playbook/edit";
import type { TextEdit } from "../../playbook/types";
import { exists } from "../../git/files";
import { MAX_INSTRUCTION_MB, readText, replaceFile } from "../../base/text-file";

export interface DocumentText {
  /** As the user sees it, unsaved edits included. */
  text: string;
  /** As the agent sees it. */
  saved: string;
}

export interface Documents {
  read(path: string): Promise<DocumentText>;
  /** Gives false, and changes nothing, if the text is no longer `base`. */
  edit(path: string, base: string, edits: TextEdit[]): Promise<boolean>;
  /** Git is not run in a workspace that the user has not trusted. */
  isTrusted?(): boolean;
}

export const diskDocuments: Documents = {
  async read(path) {
    const text = await readText(path, MAX_INSTRUCTION_MB);
    return { text, saved: text };
  },
  async edit(path, base, edits) {
    if ((await readText(path, MAX_INSTRUCTION_MB)) !== base) return false;
    await replaceFile(path, applyEdits(base, edits));
    return true;
  },
};

/** The file at `planned` reads as empty while it does not exist. */
export function creatingOnFirstEdit(documents: Documents, planned: string): Documents {
  const isAbsent = async (path: string): Promise<boolean> => path === planned && !(await exists(path));
  return {
    ...documents,
    read: async (path) => ((await isAbsent(path)) ? { text: "", saved: "" } : documents.read(path)),
    async edit(path, base, edits) {
      if (!(await isAbsent(path))) return documents.edit(path, base, edits);
      // The flag refuses a link that leads nowhere yet, as a clone could hold.
      if (base === "") await writeFile(path, applyEdits(base, edits), { flag: "wx" });
      return base === "";
    },
  };
}
