import { applyEdits } from "../playbook/edit";
import type { TextEdit } from "../playbook/types";
import { MAX_INSTRUCTION_MB, readText, replaceFile } from "../store/text-file";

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
