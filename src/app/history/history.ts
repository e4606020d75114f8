// Runs and changes, and going back to an earlier playbook.
import { groupBy } from "../../base/groups";
import { REDACTED } from "../../secrets/redact";
import type { PastRun } from "../../protocol/views";
import { describeRun } from "../runs/past-runs";
import type { Project } from "../project/project";
import { withFreeIds } from "../rules/retired";
import type { ProjectState } from "../project/state";
import { fileAtVersion } from "./versions";
import { writePlaybook } from "../project/write";

export type HistoryEntry =
  | { type: "harness"; summary: string; key: string; at: string }
  | ({ type: "run" } & Omit<PastRun, "stale">)
  /** `version` is the playbook as the change left it. */
  | { type: "change"; summary: string; version: string; at: string; undone: boolean };

/** Newest first. A playbook that differs from what the last change left was edited by hand, and is listed too. */
export function history({ ledger, writes }: ProjectState): HistoryEntry[] {
  const inFile = new Set(writes);
  const versions = new Set<string>();
  const changes = [...ledger.writes.values()].flatMap((write): HistoryEntry[] => {
    const { summary, before, after, at } = write;
    const earlier = versions.has(before)
      ? []
      : [
          {
            summary: versions.size === 0 ? "Before the first change" : "Edited by hand",
            version: before,
            undone: false,
          },
        ];
    versions.add(before).add(after);
    return [...earlier, { summary, version: after, undone: !inFile.has(write) }].map((entry) => ({
      type: "change",
      at,
      ...entry,
    }));
  });
  const runs = [...ledger.runs.values()].map((run): HistoryEntry => ({ type: "run", ...describeRun(run) }));
  const edits = [...ledger.harness.values()].flatMap(({ key, applied, edits }): HistoryEntry[] =>
    applied ? [{ type: "harness", key, summary: `Accepted ${edits.at(-1)!.component}`, at: applied }] : [],
  );
  return [...runs, ...changes, ...edits].reverse().sort((a, b) => (a.at < b.at ? 1 : a.at > b.at ? -1 : 0));
}

/** Brings back a version's bullets and texts. Those that both have keep today's counts, so no vote is lost. */
export async function restoreVersion(project: Project, version: string): Promise<boolean> {
  const old = await fileAtVersion(project.root, version, (await project.readState()).playbook);
  return writePlaybook(project, (state) => {
    const left = new Set(state.playbook.bullets);
    const byId = groupBy(state.playbook.bullets, ({ id }) => id);
    const matched = old.bullets.map((wanted) => {
      const options = (byId.get(wanted.id) ?? []).filter((bullet) => left.has(bullet));
      const bullet = options.find(({ content }) => content === wanted.content) ?? options[0];
      if (bullet) left.delete(bullet);
      return { wanted, bullet };
    });
    // The copy of a bullet that held a secret has a hole in it.
    const whole = matched.filter(({ wanted }) => !wanted.content.includes(REDACTED));
    const returning = whole.flatMap(({ wanted, bullet }) => (bullet ? [] : [wanted]));
    // A merge gave its members' votes to the bullet that stayed. They take them back.
    const merged = state.writes
      .flatMap(({ removed }) => removed)
      .filter(
        ({ into, id, content }) => into && returning.some((bullet) => bullet.id === id && bullet.content === content),
      );
    const returned = new Map(merged.map((member) => [member.id + member.content, member]));
    return {
      summary: "Restored an earlier version",
      add: withFreeIds(
        returning.map((bullet) => ({ ...bullet, ...returned.get(bullet.id + bullet.content) })),
        state,
      ),
      rewrite: whole.flatMap(({ wanted, bullet }) =>
        bullet && bullet.content !== wanted.content ? [{ bullet, content: wanted.content }] : [],
      ),
      deduct: [...returned.values()].map(({ into, helpful, harmful }) => ({ key: into!, helpful, harmful })),
      settle:
        left.size > 0 ? [{ kind: "retire", bullets: [...left], reason: "You restored a version without it." }] : [],
    };
  });
}
