// Which of their commits our side already has, as a cherry-pick, a rebase or a squash. Their votes must not count again.
import { findRules } from "./identity";
import type { Bullet } from "./types";

export interface Commit {
  before: Bullet[];
  after: Bullet[];
  /** What else it changed. */
  otherPaths: string[];
}

/** A rule is named by the first of its bullets that was met. */
type Version = Map<Bullet, Bullet>;

interface Shift {
  helpful: number;
  harmful: number;
  /** 1 for a rule that came, and -1 for one that went. */
  presence: number;
}

/** What a commit, or a run of them, did to each rule. */
interface Difference {
  shifts: Map<Bullet, Shift>;
  after: Version;
  otherPaths: Set<string>;
}

const NO_SHIFT: Shift = { helpful: 0, harmful: 0, presence: 0 };

function createNamer(): (bullets: Bullet[]) => Version {
  const names: Bullet[] = [];
  return (bullets) => {
    const version = findRules(names, bullets);
    const known = new Set(version.values());
    for (const bullet of bullets.filter((bullet) => !known.has(bullet))) {
      const name = { ...bullet };
      names.push(name);
      version.set(name, bullet);
    }
    return version;
  };
}

function differenceOf(before: Version, after: Version, otherPaths: string[]): Difference {
  const shifts = new Map<Bullet, Shift>();
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(name), after.get(name)];
    const helpful = (now?.helpful ?? 0) - (old?.helpful ?? 0);
    const harmful = (now?.harmful ?? 0) - (old?.harmful ?? 0);
    const presence = Number(Boolean(now)) - Number(Boolean(old));
    if (helpful || harmful || presence) shifts.set(name, { helpful, harmful, presence });
  }
  return { shifts, after, otherPaths: new Set(otherPaths) };
}

function followedBy(first: Difference, second: Difference): Difference {
  const shifts = new Map(first.shifts);
  for (const [name, { helpful, harmful, presence }] of second.shifts) {
    const sum = shifts.get(name) ?? NO_SHIFT;
    shifts.set(name, {
      helpful: sum.helpful + helpful,
      harmful: sum.harmful + harmful,
      presence: sum.presence + presence,
    });
  }
  return { shifts, after: second.after, otherPaths: new Set([...first.otherPaths, ...second.otherPaths]) };
}

/** An exact copy makes every shift of its original. A loose one met a rule that was there already, or was gone. */
function likeness(a: Difference, b: Difference): "exact" | "loose" | undefined {
  const areUnrelated =
    a.otherPaths.size > 0 && b.otherPaths.size > 0 && ![...a.otherPaths].some((path) => b.otherPaths.has(path));
  if (areUnrelated) return undefined;
  let [agrees, differs] = [false, false];
  for (const name of new Set([...a.shifts.keys(), ...b.shifts.keys()])) {
    const [x, y] = [a.shifts.get(name) ?? NO_SHIFT, b.shifts.get(name) ?? NO_SHIFT];
    const [inA, inB] = [a.after.has(name), b.after.has(name)];
    const hasSameCounts = x.helpful === y.helpful && x.harmful === y.harmful;
    // A copy brings the rules that its original brought, and takes those that it took.
    if (inA !== inB && (x.presence !== 0 || y.presence !== 0)) return undefined;
    if (x.presence === y.presence && (hasSameCounts || x.presence < 0))
      agrees ||= Boolean(x.helpful || x.harmful || x.presence);
    else if (inA && inB && x.presence === y.presence) return undefined;
    else differs = true;
  }
  return agrees ? (differs ? "loose" : "exact") : undefined;
}

/** The first run of `commits`, of at most `limit`, that `isCopied`. */
function originalsAmong(commits: Difference[], limit: number, isCopied: (run: Difference) => boolean): Difference[] {
  for (const start of commits.keys()) {
    let run: Difference | undefined;
    for (const [offset, commit] of commits.slice(start, start + limit).entries()) {
      run = run ? followedBy(run, commit) : commit;
      if (isCopied(run)) return commits.slice(start, start + offset + 1);
    }
  }
  return [];
}

/** Each commit is paired once at most. Exact copies go before loose ones, and single commits before squashes. */
function copiedAmong(ours: Difference[], theirs: Difference[]): Set<Difference> {
  const paired = new Set<Difference>();
  const free = (commits: Difference[]): Difference[] => commits.filter((commit) => !paired.has(commit));
  const searches = [
    [ours, theirs, 1],
    [ours, theirs, Infinity],
    [theirs, ours, Infinity],
  ] as const;
  for (const wanted of ["exact", "loose"]) {
    for (const [copies, commits, limit] of searches) {
      for (const copy of free(copies)) {
        const originals = originalsAmong(free(commits), limit, (run) => likeness(copy, run) === wanted);
        for (const commit of originals.length > 0 ? [copy, ...originals] : []) paired.add(commit);
      }
    }
  }
  return paired;
}

/** The base's bullets, after those of the `incoming` commits that our side has too. Commits come oldest first. */
export function commonBullets(base: Bullet[], ours: Commit[], theirs: Commit[], incoming: Set<Commit>): Bullet[] {
  const versionOf = createNamer();
  const common = versionOf(base);
  const differencesOf = (commits: Commit[]): Difference[] =>
    commits.map(({ before, after, otherPaths }) => differenceOf(versionOf(before), versionOf(after), otherPaths));
  const theirDifferences = differencesOf(theirs);
  const copied = copiedAmong(differencesOf(ours), theirDifferences);
  for (const [index, difference] of theirDifferences.entries()) {
    if (!incoming.has(theirs[index]!) || !copied.has(difference)) continue;
    for (const [name, { helpful, harmful, presence }] of difference.shifts) {
      const old = common.get(name);
      if (presence < 0) common.delete(name);
      else if (presence > 0) common.set(name, difference.after.get(name)!);
      else if (old) common.set(name, { ...old, helpful: old.helpful + helpful, harmful: old.harmful + harmful });
    }
  }
  return [...common.values()];
}
