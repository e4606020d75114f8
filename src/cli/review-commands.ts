import { accept, reject, restore, saveCounts } from "../app/decisions";
import { reviewView } from "../app/views";
import { UserError } from "../engine/errors";
import { formatBullet } from "../playbook/syntax";
import { describeIgnored, grouped, plural, SPEAKER_NAMES } from "../protocol/format";
import { STANDING_LABELS, type QuoteView, type ReviewView } from "../protocol/views";
import { explainConsent, openProject, YES, type Command } from "./command";

const describeQuote = ({ speaker, text, label }: QuoteView): string =>
  `${SPEAKER_NAMES[speaker]}: "${text}" (${label})`;

function describeReview({
  file,
  bullets,
  proposals,
  rejections,
  ignored,
  problems,
  tokens,
  unsavedVotes,
}: ReviewView): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`\n${title}`, lines.join("\n")] : [];
  const unsaved = unsavedVotes > 0 ? `, ${plural(unsavedVotes, "vote")} not yet saved to the file` : "";
  return [
    `${file}: ${plural(bullets.length, "bullet")}, ${grouped(tokens)} tokens${unsaved}`,
    ...section("Playbook", bullets.map(formatBullet)),
    ...section(
      "Proposals",
      proposals.map(
        (proposal) =>
          `${formatBullet(proposal)}\n    ${STANDING_LABELS[proposal.standing]}, +${plural(proposal.tokens, "token")}, ${proposal.section}${proposal.quote ? `\n    ${describeQuote(proposal.quote)}` : ""}`,
      ),
    ),
    ...section(
      "Rejections",
      rejections.map(
        ({ key, content, by, reason, restorable }) =>
          `${content || "(no text)"}\n    by ${by === "user" ? "you" : "a check"}: ${reason || "no reason given"}${restorable ? ` (restore ${key})` : ""}`,
      ),
    ),
    ...section(
      "Ignored rules",
      ignored.map((rule) =>
        [`${file}:${rule.line + 1}: ${describeIgnored(rule)}: ${rule.content}`, ...rule.quotes.map(describeQuote)].join(
          "\n    ",
        ),
      ),
    ),
    ...section(
      "Problems",
      problems.map(({ line, message }) => `${file}:${line + 1}: ${message}`),
    ),
  ].join("\n");
}

export const list: Command = {
  summary: "Show the bullets, proposals and rejections.",
  flags: {},
  async run(args) {
    const project = await openProject(args);
    const view = reviewView(project, await project.snapshot());
    const fromOne = <T extends { line: number }>(item: T): T => ({ ...item, line: item.line + 1 });
    return {
      json: {
        ...view,
        bullets: view.bullets.map(fromOne),
        problems: view.problems.map(fromOne),
        ignored: view.ignored.map(({ line, lastLine, ...rule }) => ({
          ...rule,
          line: line + 1,
          lastLine: lastLine + 1,
        })),
      },
      text: describeReview(view),
    };
  },
};

export const acceptProposals: Command = {
  summary: "Write proposals into the file, with the votes that are waiting.",
  operands: "ID...",
  flags: {
    all: { help: "Accept every proposal, except those with no measured gain or more harm than help." },
    text: { value: "TEXT", help: "Accept one proposal with this text in place of its own." },
    ...YES,
  },
  async run(args) {
    if (args.has("all") === args.operands.length > 0)
      throw new UserError("Name the proposals to accept, or pass --all.");
    if (args.has("text") && args.operands.length !== 1) throw new UserError("--text goes with exactly one proposal.");
    const project = await openProject(args);
    const chosen = args.has("all")
      ? "all"
      : args.operands.map((proposal) => ({ proposal, content: args.text("text") }));
    const accepted = await accept(project, chosen, args.has("yes")).catch(explainConsent);
    return { json: { accepted }, text: `Accepted ${plural(accepted.length, "proposal")} into ${project.file.name}.` };
  },
};

export const rejectProposals: Command = {
  summary: "Reject proposals, so that they are not proposed again.",
  operands: "ID...",
  flags: { reason: { value: "TEXT", help: "Why. The Curator reads the latest reasons." } },
  async run(args) {
    if (args.operands.length === 0) throw new UserError("Name the proposals to reject.");
    await reject(await openProject(args), args.operands, args.text("reason") ?? "");
    return { json: { rejected: args.operands }, text: `Rejected ${args.operands.join(", ")}.` };
  },
};

export const restoreRejection: Command = {
  summary: "Make a rejection a proposal again.",
  operands: "KEY",
  flags: {},
  async run(args) {
    const [key] = args.operands;
    if (!key || args.operands.length > 1) throw new UserError("Give one rejection's key, as `list` shows it.");
    await restore(await openProject(args), key);
    return { json: { restored: key }, text: "It is a proposal again." };
  },
};

export const saveWaitingCounts: Command = {
  summary: "Add the votes that are waiting to the file's counters.",
  flags: {},
  async run(args) {
    const project = await openProject(args);
    const saved = await saveCounts(project);
    return { json: { saved }, text: saved ? `Saved the counts to ${project.file.name}.` : "No votes were waiting." };
  },
};
