// Bullets in and out: import, export, and the user's own list.
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { admit } from "../../engine/curation/admission";
import { UserError } from "../../base/errors";
import { groupRepeats } from "../../engine/tidy/proposals";
import { exportPlaybook, type ExportFormat } from "../../playbook/export";
import { importedBullets } from "../../playbook/import";
import { isBlank, splitLines } from "../../playbook/lines";
import { sumCounts } from "../../playbook/measure";
import { ownRules } from "../../playbook/own-rules";
import { resolveSection, sectionPrefix } from "../../playbook/sections";
import { formatId, HEADING } from "../../playbook/syntax";
import { plural } from "../../protocol/format";
import { MAX_INSTRUCTION_MB, readText } from "../../base/text-file";
import { createLearningStore } from "../runs/learning-store";
import type { Project } from "../project/project";
import { countsOf, nextNumber } from "../project/state";
import { commit } from "../project/commit";
import { votesForRepeats } from "./imported-counts";

export interface Imported {
  found: number;
  proposed: number;
  /** Exact repeats within the source, whose counts went to the first of them. */
  folded: number;
  refused: number;
  overBudget: number;
  message: string;
}

export async function importPlaybook(project: Project, path: string, tokenBudget?: number): Promise<Imported> {
  const bullets = importedBullets(await readText(path, MAX_INSTRUCTION_MB));
  if (bullets.length === 0)
    throw new UserError(`${path} holds no bullets. Each should read: [id-00001] helpful=0 harmful=0 :: text`);
  const submissions = [...groupRepeats(bullets).values()].map((group) => ({
    type: "ADD",
    section: group[0].section,
    content: group[0].content,
    evidence: [],
    counts: sumCounts(group),
  }));
  const learningStore = createLearningStore(project);
  const admissions = await learningStore.submit(randomUUID(), (draftPlaybook, nextNumber) =>
    admit([submissions], draftPlaybook, { ...project.limits(tokenBudget), nextNumber, editBudget: Infinity }),
  );
  const refusals = admissions.filter((admission) => admission.kind === "refuse");
  const { votes, repeats, tooMany } = votesForRepeats(
    refusals.map(({ draft }) => ({ content: draft.content, ...draft.counts! })),
    await learningStore.draftPlaybook(),
    `Import of ${basename(path)}`,
  );
  await learningStore.vote(votes);
  const counts = {
    found: bullets.length,
    proposed: admissions.filter(({ kind }) => kind === "admit").length,
    folded: bullets.length - submissions.length,
    refused: refusals.length,
    overBudget: refusals.filter(({ overBudget }) => overBudget).length,
  };
  const message = [
    `Proposed ${counts.proposed} of ${plural(counts.found, "bullet")}.`,
    counts.folded > 0 && `${plural(counts.folded, "exact repeat")} gave their counts to the first of each.`,
    counts.refused > 0 &&
      `${counts.refused} are under Rejections${counts.overBudget > 0 ? `, ${counts.overBudget} of them for the token budget` : ""}.`,
    repeats > 0 && `${plural(repeats, "bullet")} that you have already kept the higher of your counts and the file's.`,
    tooMany > 0 && `The counts of ${plural(tooMany, "repeat")} are too large to take over: write them in by hand.`,
  ];
  return { ...counts, message: message.filter(Boolean).join(" ") };
}

export async function exportText(project: Project, format: ExportFormat): Promise<string> {
  const state = await project.readState();
  return exportPlaybook(
    state.playbook,
    state.playbook.bullets.map((bullet) => ({ ...bullet, ...countsOf(bullet, state) })),
    format,
    project.isForCodingAgent,
  );
}

/** Moves the user's list items and paragraphs on these lines into the playbook, word for word. */
export function convertToBullets(project: Project, firstLine: number, lastLine: number): Promise<boolean> {
  return commit(project, (state) => {
    const { playbook } = state;
    const rules = ownRules(playbook).filter((rule) => rule.lastLine >= firstLine && rule.line <= lastLine);
    if (rules.length === 0) throw new UserError("Select some of your own list items, outside the playbook.");
    const lines = splitLines(playbook.text);
    const titles = playbook.sections.map(({ title }) => title);
    const add = rules.map(({ text, line }, index) => {
      const heading = HEADING.exec(
        lines.findLast((above, at) => at < line && HEADING.test(above.text))?.text ?? "",
      )?.[1];
      const section = resolveSection(heading ?? "", titles);
      return {
        id: formatId(sectionPrefix(section), nextNumber(state) + index),
        section,
        helpful: 0,
        harmful: 0,
        content: text,
      };
    });
    const moved = new Set(
      rules.flatMap(({ line, lastLine }) => Array.from({ length: lastLine - line + 1 }, (_, index) => line + index)),
    );
    const ownEdits = rules.map(({ line, lastLine }) => {
      const above = lines.findLast((_, at) => at < line && !moved.has(at));
      const [below, next] = lines.slice(lastLine + 1, lastLine + 3);
      // A whole list takes one of the blank lines around it along.
      const emptiesBlock = (!above || isBlank(above)) && below && next && isBlank(below);
      return { start: lines[line]!.start, end: (emptiesBlock ? next : below)?.start ?? lines[lastLine]!.end, text: "" };
    });
    return { add, ownEdits, summary: `Made ${plural(add.length, "bullet")} from your own text` };
  });
}
