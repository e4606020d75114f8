// Joining the themes of separate readings, so that none is lost for spanning them.
import type { CallFailed } from "../../base/errors";
import { joinJob } from "../roles/theme-joiner";
import { pairsByWords } from "../tidy/shortlist";
import type { Learning } from "./learning";
import { askInParts } from "./parts";
import { combine, type Theme } from "./themes";

const MAX_ROUNDS = 4;
const LEAST_LIKENESS = 0.1;

/** Each theme beside those that it shares most words with, so that they meet in one call. */
async function alikeTogether(themes: Theme[], signal: AbortSignal): Promise<Theme[]> {
  const pairs = await pairsByWords(
    themes.map(({ lesson }) => lesson),
    LEAST_LIKENESS,
    signal,
  );
  const runs = themes.map((_, index) => [index]);
  for (const { a, b } of pairs.sort((x, y) => y.similarity - x.similarity)) {
    const [longer, shorter] = [runs[a]!, runs[b]!].sort((x, y) => y.length - x.length) as [number[], number[]];
    if (longer === shorter) continue;
    for (const index of shorter) (runs[index] = longer).push(index);
  }
  return [...new Set(runs)].flat().map((index) => themes[index]!);
}

/** Where the themes need several calls, those that are left meet again, until one call holds them or none join. */
export async function joinThemes({ run, store, room }: Learning): Promise<(CallFailed | undefined)[]> {
  const loose = (): Theme[] => store.themes().filter(({ stage }) => stage === "loose");
  const outcomes: (CallFailed | undefined)[] = [];
  for (let round = 0; round < MAX_ROUNDS && loose().length > 0 && store.themes().length > 1; round++) {
    const before = await alikeTogether(store.themes(), run.signal);
    const calls = await askInParts(run, room, joinJob, before, (groups) => {
      const fresh = groups.filter(
        (group): group is [Theme, ...Theme[]] => group.length > 1 && group.some(({ stage }) => stage === "loose"),
      );
      return store.save({
        themes: fresh.map((group) => combine(group, "loose")),
        joined: fresh.flatMap((group) => group.slice(1).map(({ key }) => key)),
      });
    });
    outcomes.push(...calls);
    // A theme that may have missed its reversal is not curated yet.
    if (calls.some(Boolean)) return outcomes;
    if (calls.length === 1 || store.themes().length === before.length) break;
  }
  await store.save({ themes: loose().map((theme) => ({ ...theme, stage: "open" })) });
  return outcomes;
}
