// Bullets that were retired, and the way back.
import { UserError } from "../../base/errors";
import { REDACTED } from "../../secrets/redact";
import { formatId, idPrefix } from "../../playbook/syntax";
import type { Bullet } from "../../playbook/types";
import type { Project } from "../project/project";
import { nextNumber, type ProjectState } from "../project/state";
import { writePlaybook } from "../project/write";

/** Put before a retired bullet's key, among the keys of rejections. */
export const RETIRED = "retired/";

export type RetiredBullet = Bullet & { key: string; reason: string; at: string };

export function retiredBullets({ writes, playbook }: ProjectState): RetiredBullet[] {
  const retired = writes
    .toReversed()
    .flatMap(({ removed, at }) => removed.filter(({ into }) => !into).map((bullet) => ({ ...bullet, at })));
  const inFile = new Set(retired.length > 0 ? playbook.bullets.map(({ content }) => content) : []);
  return [...new Map(retired.map((bullet) => [bullet.key, bullet])).values()].filter(
    ({ content }) => !inFile.has(content),
  );
}

/** Under their old ids, where those are free. */
export function withFreeIds(bullets: Bullet[], state: ProjectState): Bullet[] {
  const taken = new Set(state.playbook.bullets.map(({ id }) => id));
  let next = nextNumber(state);
  return bullets.map((bullet) =>
    taken.has(bullet.id) ? { ...bullet, id: formatId(idPrefix(bullet.id), next++) } : bullet,
  );
}

export async function restoreRetired(project: Project, key: string): Promise<void> {
  await writePlaybook(project, (state) => {
    const bullet = retiredBullets(state).find((bullet) => RETIRED + bullet.key === key);
    if (!bullet) throw new UserError("That bullet is not retired.");
    if (bullet.content.includes(REDACTED))
      throw new UserError(`${bullet.id} held what looks like a secret, which was not stored. Write it again by hand.`);
    return { add: withFreeIds([bullet], state), summary: `Restored ${bullet.id}` };
  });
}
