// A three-way merge of bullets. Votes follow the rule, whatever its id, and where in doubt there are too few.
import { groupBy } from "../base/groups";
import { applyChange, type PlaybookEdit } from "./edit";
import { findRules } from "./identity";
import { lineEndNear } from "./lines";
import { cutOut, parsePlaybook } from "./parse";
import { sectionKey } from "./sections";
import { overlap, wordsOf } from "./similarity";
import { formatBullet, formatId, idPrefix } from "./syntax";
import type { Bullet, Counts, PlacedBullet, Playbook } from "./types";
import { keepsFacts, saysTheSame } from "./wording";

/** What the three texts cannot tell. */
export interface Hindsight {
  /** The bullets that both sides have in common, where a cherry-pick or a squash gave them more than the base. */
  common?: Bullet[];
  /** The key of the rule that this clone knows a text as. */
  recordedRule?: (content: string) => string | undefined;
  /** Whether Tidy is known to have merged one bullet into another. */
  wasMergedInto?(gone: Bullet, heir: Bullet): boolean;
}

/** A merged bullet, and its place in each side. */
type MergedBullet = { bullet: Bullet; places: (PlacedBullet | undefined)[] };

interface Side {
  /** What each of the base's bullets has become. */
  now: Map<Bullet, PlacedBullet>;
  /** The base's bullets whose line holds another rule now. */
  replaced: Set<Bullet>;
  added: PlacedBullet[];
}

const MIN_OVERLAP_WITH_HEIR = 0.4;

const eachCount = (count: (name: keyof Counts) => number): Counts => ({
  helpful: Math.max(0, count("helpful")),
  harmful: Math.max(0, count("harmful")),
});

function sideOf({ bullets }: Playbook, base: Bullet[], { recordedRule }: Hindsight): Side {
  const now = findRules(base, bullets, { mayBeReworded: () => true, recordedRule });
  const found = new Set(now.values());
  const byId = groupBy(
    bullets.filter((bullet) => !found.has(bullet)),
    ({ id }) => id,
  );
  const replaced = new Set<Bullet>();
  for (const original of base) {
    const successor = now.has(original) ? undefined : byId.get(original.id)?.shift();
    if (!successor) continue;
    now.set(original, successor);
    found.add(successor);
    replaced.add(original);
  }
  return { now, replaced, added: bullets.filter((bullet) => !found.has(bullet)) };
}

/** The base's bullet that took in `gone` on this side. Its counts must show that, and so must a record or its words. */
function heirOf(gone: Bullet, { now }: Side, { wasMergedInto }: Hindsight): Bullet | undefined {
  const isHeir = ([before, after]: [Bullet, PlacedBullet]): boolean => {
    if (after.helpful - before.helpful < gone.helpful || after.harmful - before.harmful < gone.harmful) return false;
    if (wasMergedInto?.(gone, after) || saysTheSame(gone.content, before.content)) return true;
    const isAlike = (): boolean => overlap(wordsOf(gone.content), wordsOf(after.content)) >= MIN_OVERLAP_WITH_HEIR;
    return after.content !== before.content && isAlike() && keepsFacts(gone.content, after.content);
  };
  return [...now].find(isHeir)?.[0];
}

/** What the heirs of merged bullets are owed, or have been given twice. */
function inheritances(base: Bullet[], [ours, theirs]: [Side, Side], hindsight: Hindsight): Map<Bullet, Counts> {
  const owed = new Map<Bullet, Counts>();
  for (const gone of base) {
    const survivor = ours.now.get(gone) ?? theirs.now.get(gone);
    const remover = ours.now.has(gone) ? theirs : ours;
    const change = {
      helpful: (survivor?.helpful ?? 0) - gone.helpful,
      harmful: (survivor?.harmful ?? 0) - gone.harmful,
    };
    if (remover.now.has(gone) || (change.helpful === 0 && change.harmful === 0)) continue;
    const heir = heirOf(gone, remover, hindsight);
    if (!heir || (!survivor && !heirOf(gone, theirs, hindsight))) continue;
    const { helpful = 0, harmful = 0 } = owed.get(heir) ?? {};
    owed.set(heir, { helpful: helpful + change.helpful, harmful: harmful + change.harmful });
  }
  return owed;
}

export function mergeBullets(
  base: Playbook,
  ours: Playbook,
  theirs: Playbook,
  host: Playbook,
  hindsight: Hindsight,
): { text: string; conflicts: number } {
  const common = hindsight.common ?? base.bullets;
  const sides: [Side, Side] = [sideOf(ours, common, hindsight), sideOf(theirs, common, hindsight)];
  const owed = inheritances(common, sides, hindsight);
  const conflicts: (Bullet | undefined)[][] = [];
  const disputed = (...sides: (Bullet | undefined)[]): string => `\u0001${conflicts.push(sides) - 1}\u0001`;

  function mergeOne(original: Bullet): MergedBullet[] {
    const places = sides.map(({ now }) => now.get(original));
    const [our, their] = places;
    const rewritten = places.filter((side) => side && side.content !== original.content) as PlacedBullet[];
    const successor = sides.find(({ replaced }) => replaced.has(original))?.now.get(original);
    if (!our || !their) {
      const [kept] = rewritten;
      return kept ? [{ bullet: { ...kept, content: disputed(our, their) }, places }] : [];
    }
    const both = eachCount((name) => our[name] + their[name] - original[name] + (owed.get(original)?.[name] ?? 0));
    // The other side's votes were for the old rule, unless that bullet was reworded by taking in others.
    const isAnotherRule = successor && rewritten.length === 1 && !tookIn(successor, original);
    const counts = isAnotherRule ? eachCount((name) => successor[name]) : both;
    const isDisputed = rewritten.length === 2 && our.content !== their.content;
    const content = isDisputed
      ? disputed({ ...our, ...counts }, { ...their, ...counts })
      : (rewritten[0] ?? original).content;
    const section = sectionKey(our.section) === sectionKey(original.section) ? their.section : our.section;
    return [{ bullet: { id: our.id, section, content, ...counts }, places }];
  }
  function tookIn(successor: PlacedBullet, original: Bullet): boolean {
    const side = sides.find(({ now }) => now.get(original) === successor)!;
    return common.some((gone) => !side.now.has(gone) && heirOf(gone, side, hindsight) === original);
  }

  // A rule that is new on both sides may have brought the same votes to each.
  const twins = findRules(sides[0].added, sides[1].added, hindsight);
  const ourNew = sides[0].added.map((our): MergedBullet => {
    const their = twins.get(our);
    // Where one side has reworded it, as in taking in another bullet, the fuller text loses nothing.
    const { content } =
      their && their.content.length > our.content.length && !saysTheSame(our.content, their.content) ? their : our;
    return {
      bullet: { ...our, content, ...eachCount((name) => Math.max(our[name], their?.[name] ?? 0)) },
      places: [our, their],
    };
  });
  const merged = [...common.flatMap(mergeOne), ...ourNew];
  const [ids, paired] = [new Set(merged.map(({ bullet }) => bullet.id)), new Set(twins.values())];
  let nextNumber = Math.max(base.nextNumber, ours.nextNumber, theirs.nextNumber);
  for (const their of sides[1].added.filter((bullet) => !paired.has(bullet))) {
    const id = ids.has(their.id) ? formatId(idPrefix(their.id), nextNumber++) : their.id;
    merged.push({ bullet: { ...their, id }, places: [undefined, their] });
  }

  const text = cutOut(parsePlaybook(applyChange(host, editTo(host, merged, host === ours ? 0 : 1, nextNumber))))[1];
  const eol = lineEndNear(host.text, host.text.length);
  const render = (_: string, index: string): string => {
    const [our, their] = conflicts[Number(index)]!.map((side) => (side ? [formatBullet(side)] : []));
    return ["<<<<<<< ours", ...our!, "=======", ...their!, ">>>>>>> theirs"].join(eol);
  };
  // eslint-disable-next-line no-control-regex -- No bullet holds this character, which is why it marks a conflict.
  return { text: text.replace(/^.*\u0001(\d+)\u0001/gm, render), conflicts: conflicts.length };
}

function editTo(host: Playbook, merged: MergedBullet[], side: number, nextNumber: number): PlaybookEdit {
  const stays = ({ bullet, places }: MergedBullet): boolean =>
    places[side] !== undefined && sectionKey(places[side].section) === sectionKey(bullet.section);
  const staying = merged
    .filter(stays)
    .map(({ bullet, places }) => ({ ...bullet, counts: bullet, bullet: places[side]! }));
  const kept = new Set(staying.map(({ bullet }) => bullet));
  return {
    add: merged.filter((bullet) => !stays(bullet)).map(({ bullet }) => bullet),
    remove: host.bullets.filter((bullet) => !kept.has(bullet)),
    rename: staying.filter(({ id, bullet }) => id !== bullet.id),
    recount: staying,
    rewrite: staying,
    nextNumber,
  };
}
