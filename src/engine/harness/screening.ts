// Which of a reply's edits may be tried.
import { UserError } from "../../base/errors";
import { type Grade } from "./attribution";
import { PLAYBOOK_PATH } from "./components";
import { checked, type Bounds, type Edit } from "./edits";

export interface EditResult extends Edit, Partial<Omit<Grade, "verdict">> {
  verdict: Grade["verdict"] | "REFUSED";
  /** Why it was refused. */
  reason?: string;
  /** It is part of the best harness. */
  kept: boolean;
}

/** Splits edits into those within the limits and those refused, with the reason. */
export function screen(edits: Edit[], bounds: Bounds, editBudget: number): { allowed: Edit[]; refused: EditResult[] } {
  const [allowed, refused]: [Edit[], EditResult[]] = [[], []];
  for (const [index, edit] of edits.entries()) {
    try {
      if (index >= editBudget) throw new UserError(`One reply may make only ${editBudget} edits.`);
      if (edit.component !== PLAYBOOK_PATH && allowed.some(({ component }) => component === edit.component))
        throw new UserError("Another edit in this reply changes the same file.");
      allowed.push({ ...edit, ...checked(edit, bounds) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused.push({ ...edit, verdict: "REFUSED", reason: error.message, kept: false });
    }
  }
  return { allowed, refused };
}
