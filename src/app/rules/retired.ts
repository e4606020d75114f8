// Bullets that have left the file, and the way back.
import { UserError } from "../../base/errors";
import { findRules } from "../../playbook/identity";
import { formatId, idPrefix } from "../../playbook/syntax";
import { lessCounts, sumCounts } from "../../playbook/measure";
import type { Bullet, Counts } from "../../playbook/types";
import { REDACTED } from "../../secrets/redact";
import type { Addition, Change } from "../project/change";
import { commit } from "../project/commit";
import { DELETED_BY_HAND, type GoneBullet } from "../project/fates";
import type { Project } from "../project/project";
import { heirOf, nextNumber, withWaiting, type ProjectState } from "../project/state";

/** Put before a retired bullet's key, among the keys of rejections. */
export const RETIRED = "retired/";

/** With the votes that wait for them, and those that were rewritten into other rules too. */
export const goneBullets = ({ fates, waiting }: ProjectState): GoneBullet[] =>
  [...fates.values()].flatMap((fate) =>
    fate.kind === "retired" && fate.bullet.content ? withWaiting(fate.bullet, waiting) : [],
  );

/** Those that can come back. One whose words another line has would be doubled. */
export function retiredBullets(state: ProjectState): GoneBullet[] {
  const [gone, { bullets }] = [goneBullets(state), state.playbook];
  const ids = new Set(gone.length > 0 ? bullets.map(({ id }) => id) : []);
  const repeated = findRules(gone, bullets);
  return gone.flatMap((bullet) => {
    if (repeated.has(bullet)) return [];
    if (bullet.reason !== DELETED_BY_HAND || !ids.has(bullet.id)) return [bullet];
    // A bullet that was restored in order to be rewritten has been dealt with.
    const entry = state.ledger.events.get(bullet.key)!.findLast(({ gone }) => !gone)?.write;
    return entry?.added?.includes(bullet.key) ? [] : [{ ...bullet, reason: `${bullet.id} is another rule now.` }];
  });
}

/** Brings rules back with the counts that they have today, under their old ids where those are free. */
export function returning(state: ProjectState, bullets: (Bullet & { key?: string })[]): Pick<Change, "add" | "deduct"> {
  const { playbook, fates, rules, waiting, pending } = state;
  const taken = new Set(playbook.bullets.map(({ id }) => id));
  let next = nextNumber(state);
  const add: Addition[] = [];
  const owed: (Counts & { heir: string })[] = [];
  const coming = new Set(bullets.map(({ key }) => key));
  const isPresent = (key: string): boolean => coming.has(key) || rules.bulletOf(key) !== undefined;
  for (const bullet of bullets) {
    const { key = "", section, content } = bullet;
    const fate = fates.get(key);
    // A merge gave its members' votes to the bullet that stayed. They take them back, unless those have left with it.
    const heir = fate?.kind === "merged" ? heirOf(fates, fate.into, isPresent) : undefined;
    const last =
      heir && !isPresent(heir) ? sumCounts([]) : sumCounts([fate && fate.kind !== "elsewhere" ? fate.bullet : bullet]);
    if (heir) owed.push({ heir, ...last });
    const { helpful, harmful, voteIds } =
      pending.find((proposal) => proposal.key === key) ?? withWaiting({ ...last, key }, waiting);
    const id = taken.has(bullet.id) ? formatId(idPrefix(bullet.id), next++) : bullet.id;
    taken.add(id);
    add.push({ key: bullet.key, id, section, content, helpful, harmful, voteIds });
  }
  return {
    add: add.map((bullet) => ({
      ...bullet,
      ...lessCounts(
        bullet,
        owed.filter(({ heir }) => heir === bullet.key),
      ),
    })),
    deduct: owed.flatMap(({ heir, ...counts }) =>
      rules.bulletOf(heir) ? [{ ...counts, bullet: rules.bulletOf(heir)! }] : [],
    ),
  };
}

export async function restoreRetired(project: Project, key: string, force: boolean): Promise<void> {
  const plan = (state: ProjectState): Change => {
    const bullet = retiredBullets(state).find((bullet) => RETIRED + bullet.key === key);
    if (!bullet) throw new UserError("That bullet is not retired.");
    if (bullet.content.includes(REDACTED))
      throw new UserError(`${bullet.id} held what looks like a secret, which was not stored. Write it again by hand.`);
    return { ...returning(state, [bullet]), summary: `Restored ${bullet.id}` };
  };
  await commit(project, plan, force);
}
