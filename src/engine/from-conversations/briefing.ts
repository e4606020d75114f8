// What a prompt shows of the instruction file and of other long lists: all, or else what bears most on its subject.
import { splitLines } from "../../playbook/lines";
import { estimateTokens } from "../../playbook/measure";
import { ownRules } from "../../playbook/own-rules";
import { redactSecrets } from "../../secrets/redact";
import { wordsOf } from "../../playbook/similarity";
import { HEADING } from "../../playbook/syntax";
import type { DraftPlaybook } from "../ports";
import { onceForEach } from "../../base/recent";
import { clip } from "../roles/blocks";
import { rulesInFile, type Rule } from "../curation/rules";

const MAX_PASSAGE_CHARS = 3000;

export interface Passage {
  text: string;
}

export interface Briefing {
  /** The file, with a name before each rule. */
  file: Passage[];
  /** The rule of a name that a reply gives. */
  rule(name: string): Rule | undefined;
}

/** Each of the user's rules comes with the headings above it, and the code blocks and tables below. */
export function briefingOn(draftPlaybook: DraftPlaybook): Briefing {
  const { playbook } = draftPlaybook;
  const rules = rulesInFile(draftPlaybook);
  const lines = splitLines(playbook.text, playbook.region).map(({ text }) => text);
  const starts = ownRules(playbook).map(({ line }, index) => {
    lines[line] = lines[line]!.replace(/^\s*(?:[-*+] )?/, `[R${index + 1}] `);
    let start = line;
    while (start > 0 && (!lines[start - 1]!.trim() || HEADING.test(lines[start - 1]!))) start--;
    return start;
  });
  const own = [0, ...starts].map((start, index) => lines.slice(start, starts[index]).join("\n"));
  const bullets = rules.flatMap(({ isOwn, content }, index) => (isOwn ? [] : `[R${index + 1}] ${content}`));
  const file = [...own, ...bullets]
    .map((text) =>
      clip(
        redactSecrets(text.replace(/<!--[^]{0,2000}?-->/g, ""))
          .replace(/\n\s*\n/g, "\n")
          .trim(),
        MAX_PASSAGE_CHARS,
      ),
    )
    .filter(Boolean)
    .map((text) => ({ text }));
  return { file, rule: (name) => rules[Number(/^R(\d+)$/i.exec(name)?.[1]) - 1] };
}

const wordsIn = onceForEach(({ text }: Passage) => [...wordsOf(text)]);
const tokensOf = onceForEach(({ text }: Passage) => estimateTokens(text) + 1);

/** In their own order. Where all do not fit, those that share the most rare words with `subject` are kept. */
export function fitting<T extends Passage>(passages: T[], maxTokens: number, subject: () => string): T[] {
  if (passages.reduce((sum, passage) => sum + tokensOf(passage), 0) <= maxTokens) return passages;
  const wanted = wordsOf(subject());
  const counts = new Map<string, number>();
  for (const passage of passages) for (const word of wordsIn(passage)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const worthOf = (passage: Passage): number =>
    wordsIn(passage).reduce((sum, word) => sum + (wanted.has(word) ? 1 / counts.get(word)! : 0), 0) /
    Math.sqrt(tokensOf(passage));
  let left = maxTokens;
  const kept = new Set<T>();
  for (const { passage } of passages
    .map((passage) => ({ passage, worth: worthOf(passage) }))
    .sort((a, b) => b.worth - a.worth)) {
    if (tokensOf(passage) > left) continue;
    left -= tokensOf(passage);
    kept.add(passage);
  }
  return passages.filter((passage) => kept.has(passage));
}

export const textOf = (passages: Passage[]): string => passages.map(({ text }) => text).join("\n");
