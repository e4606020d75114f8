// Putting a merged playbook into a file that holds git's conflict marks, and changing nothing else.
import { applyChange } from "./edit";
import { END_MARKER, formatBullet, START_MARKER } from "./syntax";
import type { PlacedBullet } from "./types";
import { lineEndNear } from "./lines";
import { cutOut, parsePlaybook } from "./parse";

/** Groups: our lines, and theirs. The base's lines, where git shows them, lie between. */
const CONFLICT = /^<{7}(?: .*)?\r?\n([^]*?)(?:^\|{7}(?: .*)?\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;
const MARKER = /^ {0,3}<!--\s*\/?ace:playbook\s*-->/m;

/** Where a conflict holds a marker, the sides' own text in it stays a conflict, unless it is the same. */
function untangled(conflict: string, ours: string, theirs: string): string {
  if (!MARKER.test(conflict)) return conflict;
  const split = (side: string): [string, string, string] => {
    const start = side.search(/^ {0,3}<!--\s*ace:playbook/m);
    const end = /^ {0,3}<!--\s*\/ace:playbook.*\r?\n?/m.exec(side);
    const [from, to] = [Math.max(0, start), end ? end.index + end[0].length : side.length];
    return MARKER.test(side) ? [side.slice(0, from), side.slice(from, to), side.slice(to)] : [side, "", ""];
  };
  const [our, their] = [split(ours), split(theirs)];
  const eol = lineEndNear(conflict, 0);
  const either = (a: string, b: string): string =>
    a.trim() && b.trim() && a !== b
      ? `<<<<<<< ours${eol}${a}=======${eol}${b}>>>>>>> theirs${eol}`
      : a.trim()
        ? a
        : b || a;
  return either(our[0], their[0]) + (our[1] || their[1]) + either(our[2], their[2]);
}

/** Both sides' bullets, where the playbook has conflict marks in it. */
const bulletsIn = (lines: string): PlacedBullet[] =>
  parsePlaybook(
    `${START_MARKER}\n${lines.replace(/^(?:[<|=>]{7}(?: .*)?| {0,3}<!--.*ace:playbook.*)\r?$/gm, "<!-- -->")}\n${END_MARKER}`,
  ).bullets;

/** What the user has done to the playbook's bullets since git stopped wins over the merge. */
function withUserEdits(merged: string, current: string): string {
  const open = new Set(
    [...current.matchAll(CONFLICT)].flatMap(([conflict]) => bulletsIn(conflict).map(({ id }) => id)),
  );
  const settled = bulletsIn(current.replace(CONFLICT, ""));
  const resolved = merged.replace(CONFLICT, (conflict) => {
    const ids = bulletsIn(conflict).map(({ id }) => id);
    return ids.some((id) => open.has(id))
      ? conflict
      : settled.flatMap((bullet) => (ids.includes(bullet.id) ? `${formatBullet(bullet)}\n` : [])).join("");
  });
  const playbook = parsePlaybook(resolved);
  const inCurrent = new Set(bulletsIn(current).map(({ content }) => content));
  const inMerged = new Set(bulletsIn(resolved).map(({ content }) => content));
  const typed = new Map(settled.filter(({ content }) => !inMerged.has(content)).map((bullet) => [bullet.id, bullet]));
  const disputed = new Set(
    [...resolved.matchAll(CONFLICT)].flatMap(([conflict]) => bulletsIn(conflict).map(({ id }) => id)),
  );
  const gone = playbook.bullets.filter(({ id, content }) => !inCurrent.has(content) && !disputed.has(id));
  return applyChange(playbook, {
    rewrite: gone.flatMap((bullet) =>
      typed.has(bullet.id) ? [{ bullet, content: typed.get(bullet.id)!.content }] : [],
    ),
    remove: gone.filter(({ id }) => !typed.has(id)),
    add: [...typed.values()].filter(({ id }) => !gone.some((bullet) => bullet.id === id)),
  });
}

/** `current` with the playbook of `merged`. What the user has resolved, and what is open around it, stays as it is. */
export function withPlaybookOf(merged: string, current: string): string {
  const [above, mine, below] = cutOut(parsePlaybook(current.replace(CONFLICT, untangled)));
  const theirs = cutOut(parsePlaybook(merged.replace(CONFLICT, untangled)))[1];
  // Where two playbooks were started at once, the current text shows only one of them.
  const isTangled = current.replace(CONFLICT, untangled) !== current;
  const playbook = isTangled ? theirs : withUserEdits(theirs, mine);
  return mine ? above + playbook.replace(/\r?\n/g, lineEndNear(current, 0)) + below : current;
}
