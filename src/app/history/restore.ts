// Going back to an earlier playbook.
import { findRules } from "../../playbook/identity";
import { REDACTED } from "../../secrets/redact";
import type { Change } from "../project/change";
import { commit } from "../project/commit";
import type { Project } from "../project/project";
import { indexRules } from "../project/rule-index";
import type { ProjectState } from "../project/state";
import { returning } from "../rules/retired";
import { fileAtVersion } from "./versions";

/** Brings back a version's rules and their words. Each has today's counts, so no vote is lost. */
export function restoreVersion(project: Project, version: string, force = false): Promise<boolean> {
  async function plan(state: ProjectState): Promise<Change> {
    const { playbook, ledger, rules } = state;
    const old = await fileAtVersion(project.root, version, playbook);
    const keys = indexRules(old, ledger).known;
    const byKey = new Map([...keys].map(([wanted, key]) => [wanted, rules.bulletOf(key)]));
    const claimed = new Set(byKey.values());
    const byWords = findRules(
      old.bullets.filter((wanted) => !byKey.get(wanted)),
      playbook.bullets.filter((bullet) => !claimed.has(bullet)),
      { mayBeReworded: () => true },
    );
    const pairs = old.bullets.map((wanted) => ({ wanted, bullet: byKey.get(wanted) ?? byWords.get(wanted) }));
    const staying = new Set(pairs.map(({ bullet }) => bullet));
    // The copy of a bullet that held a secret has a hole in it.
    const whole = pairs.filter(({ wanted }) => !wanted.content.includes(REDACTED));
    const { add, deduct = [] } = returning(
      state,
      whole.flatMap(({ wanted, bullet }) => (bullet ? [] : [{ ...wanted, key: keys.get(wanted) }])),
    );
    const reason = "You restored a version without it.";
    return {
      summary: "Restored an earlier version",
      add,
      deduct,
      rewrite: whole.flatMap(({ wanted: { content }, bullet }) =>
        bullet && bullet.content !== content ? [{ bullet, content }] : [],
      ),
      remove: playbook.bullets.filter((bullet) => !staying.has(bullet)).map((bullet) => ({ bullet, reason })),
    };
  }
  return commit(project, plan, force);
}
