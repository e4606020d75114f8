// Putting a merged playbook into a file that holds git's conflict marks, and changing nothing else.
import { lineEndNear } from "./lines";
import { cutOut, parsePlaybook } from "./parse";

/** Groups: our lines, and theirs. The base's lines, where git shows them, lie between. */
const CONFLICT = /^<{7}(?: .*)?\r?\n([^]*?)(?:^\|{7}(?: .*)?\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;
const PLACEHOLDER = "\u0001playbook";

const MARKER = /^ {0,3}<!--\s*\/?ace:playbook\s*-->/m;

const withoutPlaybook = (text: string, mark = ""): string => {
  const [above, playbook, below] = cutOut(parsePlaybook(text));
  return above + (playbook && mark) + below;
};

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

/** `current` with the playbook of `merged`. What the user has resolved or left open around it stays as it is. */
export function withPlaybookOf(merged: string, current: string): string {
  const playbook = cutOut(parsePlaybook(merged.replace(CONFLICT, untangled)))[1];
  const frame = withoutPlaybook(current.replace(CONFLICT, untangled), PLACEHOLDER);
  return frame.replace(PLACEHOLDER, () => playbook.replace(/\r?\n/g, lineEndNear(current, 0)));
}
