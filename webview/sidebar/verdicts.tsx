import type { VNode } from "preact";
import {
  describePrediction,
  describeProof,
  fallsShort,
  predictionLabel,
  proofLabel,
} from "../../src/protocol/rule-wording";
import type { BulletView } from "../../src/protocol/views";
import { Icon } from "../shared/parts";

const TONES = { helps: "helpful", hurts: "harmful", inconclusive: "muted" };

/** `isExplained` spells out the tooltips, which a keyboard cannot reach. */
export function Verdicts({
  proof,
  prediction,
  isExplained,
}: Pick<BulletView, "proof" | "prediction"> & { isExplained?: boolean }): VNode | null {
  if (!proof && !prediction) return null;
  return (
    <div class="verdicts">
      {proof && (
        <span class={proof.stale ? "muted" : TONES[proof.verdict]} title={describeProof(proof)}>
          <Icon name="beaker" /> {proofLabel(proof)}
        </span>
      )}
      {prediction && (
        <span class={fallsShort(prediction) ? "stale" : "muted"} title={describePrediction(prediction)}>
          <Icon name="target" /> {predictionLabel(prediction)}
        </span>
      )}
      {isExplained && (
        <span class="support">
          {proof && describeProof(proof)} {prediction && describePrediction(prediction)}
        </span>
      )}
    </div>
  );
}
