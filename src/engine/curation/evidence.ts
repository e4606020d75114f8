import type { Evidence } from "../ports";

/** Evidence that says where it came from and what was said there, with no diagnosis. */
export const bareEvidence = ({
  source,
  label,
  failed,
  quote,
}: Pick<Evidence, "source" | "label" | "failed" | "quote">): Evidence => ({
  source,
  label,
  failed,
  quote,
  question: "",
  outcome: "",
  mistake: "",
  cause: "",
  approach: "",
  insight: "",
});
