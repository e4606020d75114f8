// What the user can do to the bullets in the file.
import { randomUUID } from "node:crypto";
import { UserError } from "../../base/errors";
import type { Vote } from "../../engine/ports";
import { renumberDuplicates } from "../../playbook/edit";
import { bulletKey, idInKey } from "../../playbook/keys";
import type { PlacedBullet } from "../../playbook/types";
import { commit } from "../project/commit";
import type { Project } from "../project/project";
import { nextNumber, type ProjectState } from "../project/state";

/** `name` is a bullet's id, the key of its wording, or the key of its rule. */
export function findBullet({ playbook, rules }: ProjectState, name: string): PlacedBullet {
  const bullet =
    playbook.bullets.find(
      (bullet) => bullet.id === name || (bullet.id === idInKey(name) && bulletKey(bullet) === name),
    ) ?? rules.bulletOf(name);
  if (!bullet) throw new UserError(`${name.split("/")[0]} has changed, or is not in the playbook.`);
  return bullet;
}

/** The user's own vote. Each one counts. */
export function castVote(project: Project, name: string, tag: Vote["tag"]): Promise<void> {
  return project.transact(async ({ append, readState }) => {
    const state = await readState();
    const bullet = state.rules.keyOf(findBullet(state, name));
    await append([
      { type: "voted", bullet, source: `user/${randomUUID()}`, label: "You", tag, at: new Date().toISOString() },
    ]);
  });
}

export const saveCounts = (project: Project): Promise<boolean> => commit(project, () => ({ summary: "Saved counts" }));

export const retire = (project: Project, name: string, reason = "You retired it."): Promise<boolean> =>
  commit(project, (state) => {
    const bullet = findBullet(state, name);
    return { remove: [{ bullet, reason }], summary: `Retired ${bullet.id}` };
  });

export const fixDuplicateIds = (project: Project): Promise<boolean> =>
  commit(project, (state) => ({
    ...renumberDuplicates(state.playbook, nextNumber(state)),
    summary: "Gave duplicates new ids",
  }));
