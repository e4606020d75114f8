// What is wrong with an instruction file, for the editor's diagnostics and for CI.
import { posix } from "node:path";
import { agentsOf } from "../../agents/profiles";
import { byteLength, playbookTokens } from "../../playbook/measure";
import { ownRules } from "../../playbook/own-rules";
import { referencesIn, type Reference } from "../../playbook/references";
import type { Playbook, Problem } from "../../playbook/types";
import { grouped } from "../../protocol/format";
import type { Project } from "../project/project";

export interface Finding extends Omit<Problem, "kind"> {
  kind: Problem["kind"] | "over-budget" | "too-large" | "stale";
  /** For a stale rule: what is missing. */
  name?: string;
}

export function sizeFindings(project: Project, playbook: Playbook, budget?: number): Finding[] {
  const { tokenBudget, maxFileBytes = Infinity } = project.limits(budget);
  const { text, region } = playbook;
  const line = Math.max(0, (region?.line ?? 0) - Number(region?.kind !== "bare"));
  const findings: (Finding | false)[] = [
    playbookTokens(playbook) > tokenBudget && {
      kind: "over-budget",
      line,
      message: `The playbook has ${grouped(playbookTokens(playbook))} tokens, over its budget of ${grouped(tokenBudget)}.`,
    },
    byteLength(text) > maxFileBytes && {
      kind: "too-large",
      line,
      message: `The file has ${grouped(byteLength(text))} bytes. Codex reads only the first ${grouped(maxFileBytes)}.`,
    },
    ...agentsOf(project.file.aliases).map(
      ({ name, warnsFromChars = Infinity }): Finding | false =>
        text.length > warnsFromChars && {
          kind: "too-large",
          line,
          message: `The file has ${grouped(text.length)} characters. ${name} warns from ${grouped(warnsFromChars)}.`,
        },
    ),
  ];
  return findings.filter((finding) => finding !== false);
}

/** It runs git. A system prompt's paths belong to another machine, so only a coding agent's file is checked. */
export async function staleFindings(project: Project, playbook: Playbook): Promise<Finding[]> {
  if (!project.isForCodingAgent) return [];
  const rules = [...ownRules(playbook), ...playbook.bullets.map(({ content, line }) => ({ text: content, line }))];
  const mentions = rules.flatMap(({ text, line }) => referencesIn(text).map((reference) => ({ ...reference, line })));
  const { missingReferences } = await import("../../git/missing");
  const missing = await missingReferences(project.root, posix.dirname(project.file.name), mentions);
  const describe = ({ kind, name }: Reference): string =>
    kind === "path" ? `${name} no longer exists.` : `No package.json has a script named "${name}".`;
  const findings = mentions
    .filter(({ name }) => missing.has(name))
    .map((mention): Finding => ({ kind: "stale", line: mention.line, name: mention.name, message: describe(mention) }));
  return [...new Map(findings.map((finding) => [`${finding.line} ${finding.name}`, finding])).values()];
}

export async function checkFile(project: Project, tokenBudget?: number): Promise<Finding[]> {
  const { playbook } = await project.readState();
  return [
    ...playbook.problems,
    ...sizeFindings(project, playbook, tokenBudget),
    ...(await staleFindings(project, playbook)),
  ].sort((a, b) => a.line - b.line);
}
