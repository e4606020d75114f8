// What has been measured about a bullet: its proof, and whether it fixed what it was meant to.
import { digest } from "../../base/digest";
import { onceForEach } from "../../base/recent";
import type { PlacedBullet, Playbook } from "../../playbook/types";
import type { PredictionView, ProofView } from "../../protocol/views";
import type { LedgerRecord, RecordOf } from "../../store/records";
import { WHOLE_PLAYBOOK } from "../../store/ledger-state";
import { sameTextKey } from "../../playbook/content";
import { digestInKey } from "../../playbook/keys";
import { ruleBehind } from "../project/rule-index";
import type { ProjectState } from "../project/state";

export const PLAYBOOK = WHOLE_PLAYBOOK;

export const textSubject = ({ content }: { content: string }): string => digest(content);

export const playbookSubject = onceForEach(({ bullets }: Playbook): string =>
  digest(
    bullets
      .map(({ content }) => content)
      .sort()
      .join("\n"),
  ),
);

export function playbookProof({ ledger, playbook }: ProjectState): ProofView | undefined {
  const proof = ledger.proofs.get(PLAYBOOK);
  return proof && { ...proof, stale: proof.text !== playbookSubject(playbook) };
}

export interface Verdicts {
  proof?: ProofView;
  prediction?: PredictionView;
}

/** Gives a function of a rule's key, if it has one, and of its text today. */
export const verdictsIn = onceForEach(
  ({ ledger }: ProjectState): ((key: string | undefined, content: string) => Verdicts) => {
    const proofs = new Map([...ledger.proofs].map(([key, proof]) => [ruleBehind(ledger, key), proof]));
    const wordings = proofs.size > 0 ? [...ledger.wordings] : [];
    /** A formatter's changes leave a proof as good as it was. */
    function isStale({ text }: RecordOf<"proved">, content: string): boolean {
      if (text === digest(content)) return false;
      const measured = wordings.find(([name]) => digestInKey(name) === text)?.[1].content;
      return measured === undefined || sameTextKey(measured) !== sameTextKey(content);
    }
    return (key = "", content) => {
      const proof = proofs.get(key);
      return { proof: proof && { ...proof, stale: isStale(proof, content) }, prediction: ledger.predictions.get(key) };
    };
  },
);

export const verdictsOf = (state: ProjectState, bullet: PlacedBullet): Verdicts =>
  verdictsIn(state)(state.rules.known.get(bullet), bullet.content);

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
    ...playbook.bullets.map(state.rules.keyOf),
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
