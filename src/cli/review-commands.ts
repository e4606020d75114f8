import {
  accept,
  acceptInto,
  findPending,
  readReview,
  reject,
  restore,
  retire,
  reviewView,
  saveCounts,
  suggestPlace,
  undo,
  type Project,
} from "../app";
import { UserError } from "../base/errors";
import { plural } from "../protocol/format";
import { explainConsent, openProject, YES, type Command, type Output } from "./command";
import type { Arguments } from "./flags";
import { describeReview } from "./listing";

export const list: Command = {
  summary: "Show the bullets, proposals and rejections.",
  flags: {},
  async run(args) {
    const view = reviewView(await readReview(await openProject(args)));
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

async function acceptElsewhere(args: Arguments, project: Project): Promise<Output> {
  const { projectState, proposals } = await readReview(project);
  const covered = new Set(proposals.flatMap(({ key, inAcceptAll }) => (inAcceptAll ? key : [])));
  const placed = [];
  for (const proposal of args.has("all")
    ? projectState.pending.filter(({ key }) => covered.has(key))
    : args.operands.map((name) => findPending(projectState, name))) {
    const file =
      args.text("into") === "auto"
        ? ((await suggestPlace(project, proposal)) ?? project.file.name)
        : args.text("into")!;
    placed.push(await acceptInto(project, proposal.key, file, args.has("yes")).catch(explainConsent));
  }
  return {
    json: { accepted: placed.map(({ id }) => id), placed },
    text: placed.map(({ id, file }) => `Accepted ${id} into ${file}.`).join("\n"),
  };
}

export const acceptProposals: Command = {
  summary: "Write proposals into the file, with the votes that are waiting.",
  operands: "ID...",
  flags: {
    all: { help: "Accept every proposal, except those with no measured gain or more harm than help." },
    text: { value: "TEXT", help: "Accept one proposal with this text in place of its own." },
    keep: { value: "ID", help: "In a conflict, the bullet to keep, or `own` for your own rule." },
    into: {
      value: "FILE",
      help: "Accept into a nested instruction file, CLAUDE.local.md, or `auto` for the one that the evidence points to.",
    },
    ...YES,
  },
  async run(args) {
    const namesSome = args.operands.length > 0;
    if (args.has("all") === namesSome) throw new UserError("Name the proposals to accept, or pass --all.");
    if (args.has("text") && args.operands.length !== 1) throw new UserError("--text goes with exactly one proposal.");
    if (args.has("into") && args.has("text")) throw new UserError("--text cannot go with --into.");
    const project = await openProject(args);
    if (args.has("into")) return acceptElsewhere(args, project);
    const chosen = args.has("all")
      ? "all"
      : args.operands.map((proposal) => ({ proposal, content: args.text("text"), keep: args.text("keep") }));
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
  summary: "Make a rejection a proposal again, or put a retired bullet back.",
  operands: "KEY",
  flags: YES,
  async run(args) {
    const [key] = args.operands;
    if (!key || args.operands.length > 1) throw new UserError("Give one rejection's key, as `list` shows it.");
    await restore(await openProject(args), key, args.has("yes")).catch(explainConsent);
    return { json: { restored: key }, text: "Restored." };
  },
};

export const undoAcceptance: Command = {
  summary: "Take an acceptance back, in whichever files it changed. What it accepted is pending again.",
  operands: "KEY",
  flags: YES,
  async run(args) {
    if (args.operands.length !== 1) throw new UserError("Give one acceptance's key, as `history` shows it.");
    await undo(await openProject(args), args.operands[0]!, args.has("yes")).catch(explainConsent);
    return { json: { undone: args.operands[0] }, text: "Undone. What it accepted is pending again." };
  },
};

export const retireBullet: Command = {
  summary: "Take a bullet out of the file. It keeps its history, and can be restored.",
  operands: "ID",
  flags: {},
  async run(args) {
    if (args.operands.length !== 1) throw new UserError("Name one bullet to retire.");
    await retire(await openProject(args), args.operands[0]!);
    return { json: { retired: args.operands[0] }, text: `Retired ${args.operands[0]}.` };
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
