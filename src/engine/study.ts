// Learning from past conversations: ACE's online mode, with no labels and no Generator.
import type { Limits } from "./budget";
import { inBackground } from "./background";
import type { RunContext } from "./context";
import { curateGroups } from "./curate";
import type { Episode } from "./episode";
import { CallFailed, keepCallFailure } from "./errors";
import { findQuote, isWellFounded, loadedIn } from "./grounding";
import { alikeFirst, groupAlike, toLessons } from "./lessons";
import type { Desk, Evidence, Reading, Sighting } from "./ports";
import { clip } from "./roles/blocks";
import { episodeBriefing, episodePrompt, episodeReport } from "./roles/episode-reflector";
import type { Reflection } from "./roles/reflector";
import { rulesInFile, type Rule } from "./rules";
import { createWatchdog } from "./watchdog";

/** About one episode in eight leads to a Curator call. */
export const CALLS_PER_EPISODE = 1.125;
const WAITING_LESSONS_PER_CALL = 4;

export interface Study {
  episodes: Episode[];
  desk: Desk;
  limits: Limits;
  votesOnly: boolean;
}

const labelOf = ({ origin, at }: Episode): string => `${origin}, ${at.slice(0, 10)}`;

export async function study(run: RunContext, { episodes, desk, limits, votesOnly }: Study): Promise<void> {
  run.emit({ type: "planned", steps: episodes.length, work: episodes.length * CALLS_PER_EPISODE });
  run.emit({
    type: "subjects",
    subjects: episodes.map((episode) => ({
      key: episode.id,
      label: labelOf(episode),
      group: "turn",
      text: clip(episode.turn[0]?.text ?? "", 200),
    })),
  });
  run.emit({ type: "phase", phase: "reading" });
  const rules = rulesInFile(await desk.candidate());
  const briefing = episodeBriefing(rules);
  const watchdog = createWatchdog("Reflector call");
  const reflections = episodes.map((episode) => {
    const prompt = episodePrompt(briefing, episodeReport(episode, run.settings.maxEvidenceChars));
    return inBackground(run.ask(`episode/${episode.id}`, prompt, 0).catch(keepCallFailure));
  });
  for (const [index, episode] of episodes.entries()) {
    const reflection = await reflections[index]!;
    // An episode whose call failed stays unread.
    if (!(reflection instanceof CallFailed)) await desk.noteReading(toReading(episode, reflection, rules));
    watchdog.note([reflection instanceof CallFailed ? reflection : undefined]);
    run.emit({ type: "progress", work: 1 });
    run.emit({ type: "step", step: index + 1 });
  }
  watchdog.finish();
  if (votesOnly) return;
  run.emit({ type: "phase", phase: "curating" });
  await curateLessons(run, { episodes, desk, limits }, rules);
}

function toReading(
  episode: Episode,
  { tags, quote: claimed, ...diagnosis }: Reflection & { quote: string },
  rules: Rule[],
): Reading {
  const { conversation: source, before, turn } = episode;
  const label = labelOf(episode);
  const quote = findQuote(claimed, episode);
  const wasLoaded = loadedIn(episode);
  const tagged = tags.flatMap(({ id, tag }) =>
    rules.filter((rule) => rule.id === id).map((rule) => ({ ...rule, tag })),
  );
  const why = `“${clip(quote?.text ?? turn[0]?.text ?? "", 160)}” ${clip(diagnosis.mistake, 160)}`.trim();
  // One conversation is one voice, however many of its turns say the same.
  const votes = tagged.flatMap(({ key, tag, isOwn, content }) =>
    (tag === "helpful" || tag === "harmful") && !isOwn && wasLoaded(content)
      ? [{ bullet: key, source, label, tag, why } as const]
      : [],
  );
  if (!quote) return { episode, votes, sightings: [] };

  const ignored = tagged.filter(({ tag }) => tag === "ignored");
  const sightings = ignored.map(({ key, content }) => ({
    rule: key,
    source,
    label,
    quote,
    loaded: wasLoaded(content),
  }));
  const question = clip((before[0] ?? turn[0])?.text ?? "", 300);
  const isNew = diagnosis.insight !== "" && ignored.length === 0;
  return {
    episode,
    votes,
    sightings,
    lesson: isNew ? { source, label, question, outcome: "", ...diagnosis, quote } : undefined,
  };
}

/** One call at a time, so that each sees what the last proposed and a common lesson gathers all its support in one place. */
async function curateLessons(
  run: RunContext,
  { episodes, desk, limits }: Omit<Study, "votesOnly">,
  rules: Rule[],
): Promise<void> {
  const watchdog = createWatchdog("Curator call");
  const idsOf = (evidence: Evidence[]): string[] => evidence.flatMap(({ quote }) => quote?.episode ?? []);

  function sightingsOf(rule: Rule | undefined, evidence: Evidence[]): Sighting[] {
    return evidence.flatMap(({ source, label, quote }) => {
      const episode = episodes.find(({ id }) => id === quote?.episode);
      return rule && quote
        ? [{ rule: rule.key, source, label, quote, loaded: episode ? loadedIn(episode)(rule.content) : false }]
        : [];
    });
  }

  for (const fresh of groupAlike(toLessons((await desk.lessons()).fresh), run.settings.editBudget)) {
    const waiting = alikeFirst(toLessons((await desk.lessons()).waiting), fresh).slice(0, WAITING_LESSONS_PER_CALL);
    const group = toLessons([...fresh, ...waiting].flat());
    const evidence = group.flat();
    // With nothing to propose and nothing to support, a call could change nothing.
    const isHopeless = !isWellFounded(evidence) && (await desk.candidate()).pending.length === 0;
    const result = isHopeless ? { rulings: [], outcomes: [] } : await curateGroups(run, { desk, limits }, 0, [group]);
    if (!result) return;
    watchdog.note(result.outcomes);
    if (result.outcomes[0]) continue;

    const used = new Set(result.rulings.flatMap(({ kind, draft }) => (kind === "wait" ? [] : idsOf(draft.evidence))));
    const stillWaiting = idsOf(evidence.filter((item) => !isWellFounded([item]))).filter((id) => !used.has(id));
    const sightings = result.rulings.flatMap((ruling) =>
      ruling.kind === "support"
        ? sightingsOf(
            rules.find(({ key }) => key === ruling.target),
            ruling.draft.evidence,
          )
        : [],
    );
    await desk.noteCuration({
      settled: idsOf(evidence).filter((id) => !stillWaiting.includes(id)),
      waiting: stillWaiting,
      sightings,
    });
  }
  watchdog.finish();
}
