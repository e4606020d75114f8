// Reading wide: everything that was said, in as few calls as the model's context allows.
import { digest } from "../../base/digest";
import { isOwnWords, type Message } from "./episode";
import type { CallFailed } from "../../base/errors";
import { surveyJob, type Finding, type Survey, type SurveyItem } from "../roles/history-reflector";
import { briefingOn } from "./briefing";
import { violationsOf, type Learning } from "./learning";
import { askInParts } from "./parts";
import type { NewConversations } from "./ports";
import { combine, momentOf, type Theme } from "./themes";

/** Even a single request is a theme, so a reply with none for this many of the user's messages was not a reading. */
const MESSAGES_THAT_HOLD_A_THEME = 30;

type Reading = Survey & { items: SurveyItem[] };

export const surveyItems = ({ messages, failures }: NewConversations): SurveyItem[] => [...messages, ...failures];

/** Without the reports that the user pasted, and the failures. */
export const countSaid = (items: SurveyItem[]): number =>
  items.filter((item) => !Array.isArray(item) && item.speaker !== "tool").length;

const isPoor = ({ findings, items }: Reading): boolean =>
  findings.length === 0 &&
  items.filter((item) => !Array.isArray(item) && isOwnWords(item)).length >= MESSAGES_THAT_HOLD_A_THEME;

const isViolation = ({ kind, rule }: Finding): boolean => kind === "ignored" && rule !== undefined;

function themesOf(findings: Finding[], stage: Theme["stage"]): Theme[] {
  const themes = new Map<string, Theme>();
  for (const { kind, lesson, citations, continues } of findings) {
    const key = continues?.key ?? digest(lesson, citations[0]!.quote.episode);
    const found: Theme = { key, kind: kind === "ignored" ? "request" : kind, lesson, citations, stage };
    const earlier = themes.get(key) ?? continues;
    themes.set(key, combine(earlier ? [earlier, found] : [found], earlier?.stage === "loose" ? "loose" : stage));
  }
  return [...themes.values()];
}

/** Messages are marked as read last, together with their themes. */
async function keep(
  { history, store, learningStore }: Learning,
  readings: Reading[],
  isOnlyReading: boolean,
): Promise<void> {
  const findings = readings.flatMap((reading) => reading.findings);
  const episodes = await history.open(findings.flatMap(({ citations }) => citations.map(momentOf)));
  await learningStore.keepExcerpts(episodes);
  const violations = await Promise.all(
    findings.filter(isViolation).map(({ rule, citations }) => violationsOf(rule!, citations, episodes)),
  );
  const read: Message[] = readings.flatMap(({ items }) => items.flat());
  await learningStore.noteReading(read, violations.flat());
  const stage = isOnlyReading && readings[0]!.sawAllThemes ? "open" : "loose";
  const themes = themesOf(
    findings.filter((finding) => !isViolation(finding)),
    stage,
  );
  await store.save({ read: read.map(({ id }) => id), themes });
}

/** Gives each call's failure or undefined, and the number of messages that stay unread. */
export async function survey(learning: Learning): Promise<{ outcomes: (CallFailed | undefined)[]; unread: number }> {
  const { run, history, store, learningStore, room } = learning;
  const job = surveyJob(briefingOn(await learningStore.draftPlaybook()), store.themes(), history.fromStrangers);
  const items = surveyItems(history);
  const readings: Reading[] = [];
  let messagesRead = 0;
  try {
    const outcomes = await askInParts(run, room, job, items, (reply, part) => {
      const reading = { ...reply, items: part };
      run.emit({ type: "progress", work: part.length / items.length });
      if (isPoor(reading)) return;
      readings.push(reading);
      messagesRead += countSaid(part);
      run.emit({ type: "step", step: messagesRead });
    });
    return { outcomes, unread: countSaid(items) - messagesRead };
  } finally {
    // What was paid for is kept also when the run is stopped.
    if (readings.length > 0) await keep(learning, [...readings], readings[0]!.items.length === items.length);
  }
}
