// A review as text, for `list`.
import { formatBullet } from "../playbook/syntax";
import { grouped, plural } from "../protocol/format";
import {
  cautionAbout,
  describeIgnored,
  describePrediction,
  describeProof,
  describeSupport,
  SPEAKER_NAMES,
} from "../protocol/rule-wording";
import {
  STANDING_LABELS,
  type BulletView,
  type HarnessView,
  type IgnoredRule,
  type ProposalView,
  type QuoteView,
  type RejectionView,
  type ReviewView,
  type TidyView,
} from "../protocol/views";

/** A first line, and the lines to indent below it. */
type Entry = (string | undefined)[];

const DIFF_SIGNS = { added: "+", removed: "-", context: " " };
const REJECTED_BY = { user: "rejected by you", code: "refused by a check", retired: "retired", moved: "moved" };

const describeQuote = ({ speaker, text, label }: QuoteView): string =>
  `${SPEAKER_NAMES[speaker]}: "${text}" (${label})`;

export const placeIgnored = (file: string, rule: IgnoredRule): string =>
  `${file}:${rule.line + 1}: ${describeIgnored(rule)}: ${rule.content}`;

const bulletEntry = (bullet: BulletView): Entry => [
  formatBullet(bullet),
  bullet.proof && describeProof(bullet.proof),
  bullet.prediction && describePrediction(bullet.prediction),
];

const proposalEntry = (proposal: ProposalView): Entry => [
  formatBullet(proposal),
  `${STANDING_LABELS[proposal.standing]}, +${plural(proposal.tokens, "token")}, ${proposal.section}`,
  proposal.quote && `${describeSupport(proposal)}. ${describeQuote(proposal.quote)}`,
  cautionAbout(proposal),
];

const tidyEntry = ({ key, reason, bullets, kind, content }: TidyView): Entry => [
  `${key}: ${reason}`,
  ...bullets.map(formatBullet),
  content && `${kind === "merge" ? "becomes" : "[own]"} ${content}`,
];

const harnessEntry = ({ key, edits, files }: HarnessView): Entry => [
  `${key}: ${edits.at(-1)!.verdict ?? "not measured"}. ${edits.at(-1)!.rationale}`,
  ...files.flatMap(({ path, diff }) => [path, ...diff.map(({ kind, text }) => DIFF_SIGNS[kind] + text)]),
];

const rejectionEntry = ({ key, content, by, reason, restorable }: RejectionView): Entry => [
  content || "(no text)",
  `${REJECTED_BY[by]}: ${reason || "no reason given"}${restorable ? ` (restore ${key})` : ""}`,
];

export function describeReview(review: ReviewView): string {
  const { file, bullets, tokens, unsavedVotes } = review;
  const sections: Record<string, Entry[]> = {
    Playbook: bullets.map(bulletEntry),
    Proposals: review.proposals.map(proposalEntry),
    Tidying: review.upkeep.map(tidyEntry),
    Harness: review.harness.map(harnessEntry),
    Rejections: review.rejections.map(rejectionEntry),
    "Ignored rules": review.ignored.map((rule) => [placeIgnored(file, rule), ...rule.quotes.map(describeQuote)]),
    Problems: review.problems.map(({ line, message }) => [`${file}:${line + 1}: ${message}`]),
  };
  const unsaved = unsavedVotes > 0 ? `, ${plural(unsavedVotes, "vote")} not yet saved to the file` : "";
  return [
    `${file}${review.isPlanned ? " (not created yet)" : ""}: ${plural(bullets.length, "bullet")}, ${grouped(tokens)} tokens${unsaved}`,
    ...Object.entries(sections)
      .filter(([, entries]) => entries.length > 0)
      .map(([title, entries]) => [title, ...entries.map((lines) => lines.filter(Boolean).join("\n    "))].join("\n")),
  ].join("\n\n");
}
