// Everything in a file that tells an agent what to do.
import { sameTextKey, storedTextKey } from "../../playbook/content";
import { ownRules, statementsOf, type OwnRule } from "../../playbook/own-rules";
import { parsePlaybook } from "../../playbook/parse";
import { digest } from "../../base/digest";
import type { DraftPlaybook } from "../ports";

export interface Rule {
  key: string;
  content: string;
  isOwn: boolean;
}

/** By its text, so that it can move about the file, and starts afresh when reworded. */
export const ownRuleKey = ({ text }: OwnRule): string => `own/${digest(storedTextKey(text))}`;

/** The user's own come first, in the order of the file. */
export function rulesInFile({ playbook, pending, find }: DraftPlaybook): Rule[] {
  const proposed = new Set(pending.map(({ id }) => id));
  return [
    ...ownRules(playbook).map((rule) => ({ key: ownRuleKey(rule), content: rule.text, isOwn: true })),
    ...playbook.bullets
      .flatMap(({ id }) => (proposed.has(id) ? [] : (find(id) ?? [])))
      .map(({ key, content }) => ({ key, content, isOwn: false })),
  ];
}

/** What the agent's other files say, as `sameTextKey` gives it, and the file that says it. */
export function statementsElsewhere({ elsewhere }: Pick<DraftPlaybook, "elsewhere">): Map<string, string> {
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
