// What a ledger drops of old runs. Votes, proposals and decisions stay, so that nothing is counted or proposed twice.
import { bareEvidence } from "../engine/curation/evidence";
import type { LedgerState } from "./ledger-state";
import type { LedgerRecord } from "./records";

export const RUNS_KEPT_WHOLE = 50;
const RUNS_BETWEEN_PASSES = 10;
const EVIDENCE_KEPT_WHOLE = 2;

export const isDueToForget = ({ runs }: LedgerState): boolean =>
  runs.size > RUNS_KEPT_WHOLE && runs.size % RUNS_BETWEEN_PASSES === 0;

/** Gives a function for each record in turn. */
export function forgetter({ runs }: LedgerState): (record: LedgerRecord) => LedgerRecord[] {
  const firstRecent = [...runs.keys()].at(-RUNS_KEPT_WHOLE);
  let isOld = true;
  return (record) => {
    isOld &&= !(record.type === "run-started" && record.id === firstRecent);
    if (!isOld) return [record];
    if (record.type === "voted") return [{ ...record, why: undefined }];
    if (record.type === "supported") return [{ ...record, evidence: record.evidence.map(bareEvidence) }];
    if (record.type === "proposed")
      return [
        {
          ...record,
          evidence: record.evidence.map((item, index) => (index < EVIDENCE_KEPT_WHOLE ? item : bareEvidence(item))),
        },
      ];
    return record.type === "submitted" || (record.type === "refused" && !record.restorable) ? [] : [record];
  };
}
