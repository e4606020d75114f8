// What has been measured about a bullet: its proof, and whether it fixed what it was meant to.
import { digest } from "../../base/digest";
import { onceForEach } from "../../base/recent";
import type { Playbook } from "../../playbook/types";
import type { PredictionView, ProofView } from "../../protocol/views";
import type { LedgerRecord, RecordOf } from "../../store/records";
import { keyOf, type ProjectState } from "../project/state";

export const PLAYBOOK = "playbook";

type Named = { id: string; content: string };

export const textSubject = ({ content }: Named): string => digest(content);

export const playbookSubject = onceForEach(({ bullets }: Playbook): string =>
  digest(
    bullets
      .map(({ content }) => content)
      .sort()
      .join("\n"),
  ),
);

const toView = (proof: RecordOf<"proved"> | undefined, text: string): ProofView | undefined =>
  proof && { ...proof, stale: proof.text !== text };

export function playbookProof({ ledger, playbook }: ProjectState): ProofView | undefined {
  const proof = ledger.proofs.get(PLAYBOOK);
  return proof && toView(proof, playbookSubject(playbook));
}

export interface Verdicts {
  proof?: ProofView;
  prediction?: PredictionView;
}

/** The lookup is by id first, so that it costs nothing for the many bullets that have neither. */
export function verdictsIn(state: ProjectState): (bullet: Named) => Verdicts {
  const { ledger } = state;
  const formerIds = new Map([...ledger.aliases].map(([bullet, key]) => [bullet.split("/")[0]!, key.split("/")[0]!]));
  const predicted = new Set([...ledger.predictions.keys()].map((key) => key.split("/")[0]));
  return (bullet) => {
    const formerId = formerIds.get(bullet.id) ?? bullet.id;
    const proof = ledger.proofs.get(bullet.id) ?? ledger.proofs.get(formerId);
    const isPredicted = predicted.has(bullet.id) || predicted.has(formerId);
    return {
      proof: proof && toView(proof, textSubject(bullet)),
      prediction: isPredicted ? ledger.predictions.get(keyOf(bullet, ledger)) : undefined,
    };
  };
}

/**
 * A proposal predicts that the tasks it was learned from, which failed, will pass. A regression is a task that passed in
 * an earlier run, fails now, and got the bullet a harmful vote.
 */
export function checkPredictions(state: ProjectState, run: string, passedNow: Map<string, boolean>): LedgerRecord[] {
  const { ledger, playbook, pending } = state;
  const blamed = new Map<string, string[]>();
  for (const { bullet, source, label, tag } of ledger.votes.values()) {
    if (tag === "harmful" && passedNow.get(source) === false && ledger.passed.has(source))
      blamed.set(bullet, [...(blamed.get(bullet) ?? []), label]);
  }
  const inUse = [
    ...playbook.bullets.map((bullet) => keyOf(bullet, ledger)),
    ...pending.filter(({ helpful, harmful }) => helpful >= harmful).map(({ key }) => key),
  ];
  const checked = inUse.flatMap((key): LedgerRecord[] => {
    const proposal = ledger.proposals.get(key);
    const predicted =
      proposal && proposal.run !== run
        ? proposal.evidence.filter(({ failed, source }) => failed && passedNow.has(source))
        : [];
    const labelsWhere = (passed: boolean): string[] =>
      predicted.filter(({ source }) => passedNow.get(source) === passed).map(({ label }) => label);
    const regressions = proposal?.run === run ? [] : (blamed.get(key) ?? []);
    return predicted.length + regressions.length > 0
      ? [{ type: "predicted", key, fixed: labelsWhere(true), unfixed: labelsWhere(false), regressions, run }]
      : [];
  });
  const newlyPassed = [...passedNow].flatMap(([task, passed]) => (passed && !ledger.passed.has(task) ? task : []));
  return [...checked, { type: "passed", tasks: newlyPassed }];
}
