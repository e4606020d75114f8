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

export function Verdicts({ proof, prediction }: Pick<BulletView, "proof" | "prediction">): VNode | null {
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
    </div>
  );
}
