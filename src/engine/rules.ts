// Everything in a file that tells an agent what to do, under names that a model can cite.
import { sameTextKey } from "../playbook/content";
import { ownRules, statementsOf, type OwnRule } from "../playbook/own-rules";
import { parsePlaybook } from "../playbook/parse";
import { formatId } from "../playbook/syntax";
import { digest } from "./digest";
import type { Candidate } from "./ports";

export interface Rule {
  id: string;
  key: string;
  content: string;
  isOwn: boolean;
}

/** By its text, so that it can move about the file, and starts afresh when reworded. */
export const ownRuleKey = ({ text }: OwnRule): string => `own/${digest(sameTextKey(text))}`;

export function rulesInFile({ playbook, pending, find }: Candidate): Rule[] {
  const proposed = new Set(pending.map(({ id }) => id));
  return [
    ...ownRules(playbook).map((rule, index) => ({
      id: formatId("own", index + 1),
      key: ownRuleKey(rule),
      content: rule.text,
      isOwn: true,
    })),
    ...playbook.bullets
      .flatMap(({ id }) => (proposed.has(id) ? [] : (find(id) ?? [])))
      .map(({ id, key, content }) => ({ id, key, content, isOwn: false })),
  ];
}

/** What the agent's other files say, as `sameTextKey` gives it, and the file that says it. */
export function statementsElsewhere({ elsewhere }: Pick<Candidate, "elsewhere">): Map<string, string> {
  return new Map(
    elsewhere.flatMap(({ name, text }) => {
      const playbook = parsePlaybook(text);
      const statements = [
        ...ownRules(playbook).flatMap(statementsOf),
        ...playbook.bullets.map(({ content }) => content),
      ];
      return statements.map((statement) => [sameTextKey(statement), name] as const);
    }),
  );
}
