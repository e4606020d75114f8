// The reason for one rule, as Markdown: where it came from, and each vote.
import type { Evidence } from "../../engine/ports";
import { oneLine } from "../../playbook/content";
import { bulletTokens } from "../../playbook/measure";
import { redactSecrets } from "../../secrets/redact";
import type { Bullet } from "../../playbook/types";
import { plural } from "../../protocol/format";
import { describePrediction, describeProof, SPEAKER_NAMES } from "../../protocol/rule-wording";
import { findBullet } from "./actions";
import { withMerged } from "./lineage";
import { retiredBullets } from "./retired";
import { countsOf, type ProjectState } from "../project/state";
import { verdictsIn } from "./verdicts";

/** Text stays text: no links, images, HTML or mentions. */
const plain = (text: string): string =>
  oneLine(redactSecrets(text))
    .replace(/[\\`*_[\]<>#|~&!]/g, "\\$&")
    .replace(/@|:(?=\/\/)|\.(?<=www\.)/g, "$&\u200B");

function evidenceLines({ label, outcome, question, answer, expected, mistake, cause, quote }: Evidence): string[] {
  const facts = { Task: question, Answered: answer, Expected: expected, Mistake: mistake, Cause: cause };
  return [
    `- **${plain(label)}**${outcome && `: ${plain(outcome)}`}`,
    ...(quote
      ? [`  - ${SPEAKER_NAMES[quote.speaker].replace("You said", "The user said")}: “${plain(quote.text)}”`]
      : []),
    ...Object.entries(facts).flatMap(([name, text]) => (text ? [`  - ${name}: ${plain(text)}`] : [])),
  ];
}

/** `name` is the id or key of a bullet, a proposal or a retired bullet. */
function subjectOf(state: ProjectState, name: string): Bullet & { key: string } {
  const other = [...state.pending, ...retiredBullets(state)].find(({ key, id }) => key === name || id === name);
  if (other && !state.playbook.bullets.some(({ id }) => id === name)) return other;
  const bullet = findBullet(state, name);
  return { ...bullet, ...countsOf(bullet, state), key: state.rules.keyOf(bullet) };
}

export function evidenceReport(state: ProjectState, name: string): string {
  const { ledger, stands } = state;
  const writes = [...ledger.writes.values()].filter(stands);
  const bullet = subjectOf(state, name);
  const keys = withMerged(state, bullet.key);
  const removals = writes.flatMap(({ removed, at }) => removed.map((item) => ({ ...item, at })));

  const proposals = [...keys].flatMap((key) => ledger.proposals.get(key) ?? []);
  const day = (at: string): string => at.slice(0, 10);
  const events = [
    ...proposals.map(
      ({ at, id, evidence }) => `- ${day(at)}: ${evidence.length === 0 ? "imported" : "proposed"} as ${id}`,
    ),
    ...writes.filter(({ accepted }) => accepted.some((key) => keys.has(key))).map(({ at }) => `- ${day(at)}: accepted`),
    ...removals
      .filter(({ key }) => keys.has(key))
      .map(
        ({ at, id, into, content, reason }) =>
          `- ${day(at)}: ${into ? `took in ${id}, “${plain(content)}”` : `retired. ${plain(reason)}`}`,
      ),
  ].sort((a, b) => a.slice(0, 12).localeCompare(b.slice(0, 12)));
  const votes = [...ledger.votes.values()]
    .filter((vote) => keys.has(vote.bullet))
    .map(({ tag, label, at, why }) => `- ${day(at)}, **${tag}**, ${plain(label)}${why ? `: ${plain(why)}` : ""}`);
  const ignored = [...keys]
    .flatMap((key) => [...(ledger.violations.get(key)?.values() ?? [])])
    .filter(({ loaded }) => loaded)
    .map(({ label, quote }) => `- ${plain(label)}: “${plain(quote.text)}”`);
  const unexplained = bullet.helpful + bullet.harmful - votes.length;

  const { proof, prediction } = verdictsIn(state)(bullet.key, bullet.content);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`**${title}**`, lines.join("\n")] : [];
  const measured = [proof && describeProof(proof), prediction && describePrediction(prediction)];
  const blocks = [
    `### ${bullet.id}`,
    `> ${plain(bullet.content)}`,
    `${bullet.helpful} helpful · ${bullet.harmful} harmful · ${plural(bulletTokens(bullet), "token")}`,
    ...section(
      "Measured",
      measured.flatMap((text) => (text ? `- ${plain(text)}` : [])),
    ),
    ...section("History", events.length > 0 ? events : ["Written by hand, or learned on another machine."]),
    ...section("Evidence", proposals.flatMap(({ evidence }) => evidence).flatMap(evidenceLines)),
    ...section("Votes", [
      ...votes,
      ...(unexplained > 0 ? [`- ${plural(unexplained, "vote")} came with the file.`] : []),
    ]),
    ...section("Ignored in", ignored),
  ];
  return `${blocks.join("\n\n")}\n`;
}
