// A run on past conversations. Its source is a `Selection`, and `again` has it read what earlier runs have read.
import { briefingOn } from "../../../engine/from-conversations/briefing";
import { learnFromConversations } from "../../../engine/from-conversations/learn";
import { episodeBudget } from "../../../engine/from-conversations/learning";
import { partsOf, roomFor, tokensIn, type Job } from "../../../engine/from-conversations/parts";
import { countSaid, surveyItems } from "../../../engine/from-conversations/survey";
import { isDue, type Theme } from "../../../engine/from-conversations/themes";
import { mapPaced, nextTurn } from "../../../base/pacing";
import { surveyJob } from "../../../engine/roles/history-reflector";
import { judgingJob } from "../../../engine/roles/turn-reflector";
import { rulesInFile } from "../../../engine/curation/rules";
import { compact, grouped, plural } from "../../../protocol/format";
import { draftPlaybookOf } from "../learning-store";
import { checkRoom, learningRoles, type Plan, type RunRequest, type RunResult } from "../plan";
import type { Project } from "../../project/project";
import { describeWaitingElsewhere, votingOnce } from "./checkouts";
import { collect, type Collection } from "./collect";
import { findConversations, type Found } from "./find";
import { ruleHistory } from "./loaded";
import { readThemes, rereading, themeStore } from "./themes";

/** Replies, joining and curation come to about this much again for each token that is read, and this much in any case. */
const LATER_TOKENS = { share: 0.4, fixed: 5000 };
const TOKENS_PER_CURATOR_CALL = 100_000;

type Call = { system: string; user: string };

const isUndecided = (theme: Theme): boolean => theme.stage === "loose" || isDue(theme);

async function callsOf<Item>(job: Job<Item, unknown>, items: Item[], room: number): Promise<Call[]> {
  await nextTurn();
  const parts = await partsOf(job, items, room);
  await nextTurn();
  return mapPaced(parts, (part) => job.prompt(part, room));
}

function previewOf(calls: Call[], turnsOpened: number): string {
  return [
    `These are the Reflector's calls, as they will be sent. The Curator then gets your instruction file and the workspace files that load with it, your proposals and rejections, and the themes with their quotes. For up to ${grouped(turnsOpened)} themes it also gets the steps around one quote: the agent's words and commands, shortened, and the ends of failed commands' output.`,
    ...calls.map(({ system, user }, index) => {
      const shared = system === calls[index - 1]?.system ? "(The same instructions as in the call above.)" : system;
      return `=== Call ${index + 1} of ${calls.length} ===\n${shared}\n\n${user}`;
    }),
  ].join("\n\n");
}

const rereadingMark = (run = ""): string => `again-${run}`;

const sizeOf = ({ messages }: Collection): string =>
  `${plural(countSaid(messages), "message")} in ${plural(new Set(messages.map(({ conversation }) => conversation)).size, "conversation")}`;

function describeWork(history: Collection, themesLeft: number): string {
  const { messages, failures, turns } = history;
  const parts = [
    messages.length > 0 && `read ${sizeOf(history)}`,
    messages.length === 0 && failures.length > 0 && `read ${plural(failures.length, "recurring failure")}`,
    turns.length > 0 && `judge your bullets in ${plural(turns.length, "turn")}`,
    themesLeft > 0 && `decide on ${plural(themesLeft, "theme")} from the last run`,
  ];
  return `${parts
    .filter(Boolean)
    .join(", and ")
    .replace(/^./, (letter) => letter.toUpperCase())}.`;
}

function describeNothing({ conversations, sources }: Found): string {
  if (conversations.size > 0) return "Nothing is new since the last run.";
  return sources.some(({ isLeftOut }) => isLeftOut)
    ? "Every conversation that was found is left out."
    : "No conversation with Claude Code, Codex or Copilot Chat was found for this workspace.";
}

function resultOf(history: Collection, unread: number, themes: Theme[], votesOnly: boolean): RunResult {
  const { messages, isCutShort } = history;
  const waiting = themes.filter((theme) => theme.stage === "open" && !isDue(theme)).length;
  const undecided = votesOnly ? 0 : themes.filter(isUndecided).length;
  const isPartial = unread + undecided > 0;
  const sentences = [
    unread === 0 && messages.length > 0 && `Read ${sizeOf(history)}.`,
    unread > 0 &&
      `The model gave no usable reply for ${grouped(unread)} of ${plural(countSaid(messages), "message")}, which stay unread.`,
    undecided > 0 && `The model left ${plural(undecided, "theme")} undecided.`,
    isPartial ? "Evolve again, perhaps with a stronger model." : isCutShort && "Evolve again for the older ones.",
    waiting > 0 && `${plural(waiting, "theme")} ${waiting === 1 ? "waits" : "wait"} for another conversation.`,
  ];
  return { message: sentences.filter(Boolean).join(" "), isPartial };
}

export async function planConversations(project: Project, request: RunRequest): Promise<Plan> {
  const { source, settings, votesOnly } = request;
  const state = await project.readState();
  const overBudget = checkRoom(project, state.playbook, request);
  const log = await readThemes(project);
  const found = await findConversations(project.root, source, [...log.quoted.values()]);
  const store = themeStore(project, log, found);
  const draftPlaybook = draftPlaybookOf(state);
  const budget = episodeBudget(settings.maxEpisodes);
  const bullets = rulesInFile(draftPlaybook).filter(({ isOwn }) => !isOwn);
  // A run that is resumed may have marked everything as unread already.
  const readsAgain = source.again !== undefined && !log.read.has(rereadingMark(request.resumes));
  const history = await collect(found, {
    read: readsAgain ? new Set() : log.read,
    bullets,
    hadRule: await ruleHistory(project, state),
    turnsToJudge: budget.forVotes,
  });

  const room = roomFor(settings);
  const surveys = await callsOf(
    surveyJob(briefingOn(draftPlaybook), store.themes(), found.isLog),
    surveyItems(history),
    room.tokens,
  );
  const readings = [...surveys, ...(await callsOf(judgingJob, history.turns, room.tokens))];
  const sent = readings.reduce((sum, call) => sum + tokensIn(call), 0);
  const themesLeft = votesOnly ? 0 : store.themes().filter(isUndecided).length;
  const curates = !votesOnly && surveys.length + themesLeft > 0;
  const calls =
    readings.length + (curates ? Math.ceil((sent + 1) / TOKENS_PER_CURATOR_CALL) + Number(surveys.length > 1) : 0);
  const tokens = curates ? Math.round(sent * (1 + LATER_TOKENS.share) + LATER_TOKENS.fixed) : sent;
  const { ours } = found.scan;
  const total = (name: "records" | "skipped"): number => ours.reduce((sum, { contents }) => sum + contents[name], 0);

  return {
    ...request,
    roles: learningRoles(request),
    calls,
    summary:
      calls === 0
        ? describeNothing(found)
        : `${describeWork(history, themesLeft)} That takes about ${compact(Number(tokens.toPrecision(2)))} tokens.`,
    notes: [
      ...new Set(ours.flatMap(({ contents }) => contents.problem ?? [])),
      ...(await describeWaitingElsewhere(project)),
    ],
    overBudget: calls > 0 ? overBudget : undefined,
    preview: calls > 0 ? () => previewOf(readings, budget.forThemes) : undefined,
    sources: found.sources,
    wasReadBefore: [...found.conversations.values()].some(([{ messages }]) => messages.some((id) => log.read.has(id))),
    facts: {
      tokens,
      transcripts: {
        files: ours.length,
        records: total("records"),
        skipped: total("skipped"),
        conversations: found.conversations.size,
        newMessages: countSaid(history.messages),
        turnsJudged: history.turns.length,
      },
    },
    async perform(run, { id, learningStore }) {
      if (calls === 0) return { message: describeNothing(found) };
      const learning = {
        run,
        history,
        room,
        store: readsAgain
          ? rereading(
              store,
              surveyItems(history)
                .flat()
                .map(({ id }) => id),
              rereadingMark(id),
            )
          : store,
        learningStore: votingOnce(learningStore, project, found, bullets),
        limits: project.limits(settings.tokenBudget),
      };
      const unread = await learnFromConversations(learning, votesOnly);
      return resultOf(history, unread, store.themes(), votesOnly);
    },
  };
}
