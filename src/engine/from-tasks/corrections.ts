// Proposals that were learned from a target which the user has since corrected.
import { groupBy } from "../../base/groups";
import { OTHERS } from "../../playbook/sections";
import { redactSecrets } from "../../secrets/redact";
import type { AdmissionResult, Evidence } from "../ports";
import type { Task } from "../scoring/task";
import { excerpt } from "./train-on-task";

const REASON = "The task that it was learned from has been corrected.";

/** Withdraws each proposal that has no other evidence. The user can restore it. */
export function withdrawOutdated(proposals: { key: string; evidence: Evidence[] }[], tasks: Task[]): AdmissionResult[] {
  // Two tasks can share a key and differ in their targets.
  const byKey = groupBy(tasks, ({ key }) => key);
  const isOutdated = ({ source, expected }: Evidence): boolean =>
    Boolean(expected && byKey.get(source)?.every(({ target = "" }) => redactSecrets(excerpt(target)) !== expected));
  return proposals
    .filter(({ evidence }) => evidence.length > 0 && evidence.every(isOutdated))
    .map(({ key, evidence }) => ({
      kind: "withdraw",
      target: key,
      draft: { section: OTHERS, content: "", evidence },
      reason: REASON,
    }));
}
