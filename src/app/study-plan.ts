// A run on past conversations. `source.log` names a chat log; without it, the agents' transcripts are read.
import { UserError } from "../engine/errors";
import { episodeBriefing, episodeReport } from "../engine/roles/episode-reflector";
import { rulesInFile } from "../engine/rules";
import { CALLS_PER_EPISODE, study } from "../engine/study";
import { grouped, plural } from "../protocol/format";
import { episodesOf } from "../transcripts/survey";
import { SIGNALS } from "../transcripts/turns";
import { findUnread, type Unread } from "./conversations";
import { candidateOf } from "./desk";
import { checkRoom, learningRoles, type Plan, type RunRequest } from "./plan";
import type { Project } from "./project";

function overview({ transcripts, records, skipped }: Unread): string {
  return `Found ${plural(transcripts, "transcript")}: ${plural(records, "record")} read, ${grouped(skipped)} skipped as bookkeeping or unreadable.`;
}

function describeSignals(turns: Unread["turns"]): string {
  const counts = SIGNALS.map(
    (signal) => [signal, turns.filter(({ signals }) => signals.includes(signal)).length] as const,
  );
  return counts.flatMap(([signal, count]) => (count > 0 ? [`${signal} ${grouped(count)}`] : [])).join(", ");
}

export async function planStudy(project: Project, request: RunRequest): Promise<Plan> {
  const { source, settings, votesOnly } = request;
  const review = await project.snapshot();
  const overBudget = checkRoom(project, review.playbook, request);
  const unread = await findUnread(project, source.log);
  if (source.log !== undefined && unread.total === 0) {
    throw new UserError(
      `${source.log} holds no conversation. Each line needs "messages", or a "role" and a "content".`,
    );
  }
  const chosen = unread.turns.slice(0, settings.maxEpisodes);
  const episodes = await episodesOf(chosen);
  const uncurated = votesOnly ? 0 : [...review.state.lessons.values()].filter(({ waiting }) => !waiting).length;
  const left = unread.turns.length - episodes.length;
  const signals = describeSignals(chosen);

  const preview = [
    "Each Reflector call sends these instructions and one of the turns below.\nThe Curator then gets your instruction file, and the Reflector's findings with their quotes.",
    `=== Instructions ===\n${episodeBriefing(rulesInFile(candidateOf(review)))}`,
    ...episodes.map(
      (episode, index) =>
        `=== Turn ${index + 1} of ${episodes.length} ===\n${episodeReport(episode, settings.maxEvidenceChars)}`,
    ),
  ].join("\n\n");
  const calls = Math.ceil(episodes.length * CALLS_PER_EPISODE + uncurated / settings.editBudget);
  const nothingNew =
    unread.total > 0
      ? "Nothing is new since the last run."
      : "No conversation with Claude Code, Codex or Copilot Chat was found for this workspace.";

  return {
    ...request,
    roles: learningRoles(request),
    calls,
    summary:
      calls === 0
        ? nothingNew
        : `Read ${grouped(episodes.length)} of ${plural(unread.turns.length, "new turn")} in ${plural(unread.conversations, "conversation")}.`,
    notes: [overview(unread), ...(signals ? [`Turns with a signal come first: ${signals}.`] : [])],
    overBudget: calls > 0 ? overBudget : undefined,
    preview: calls > 0 ? preview : undefined,
    facts: {
      transcripts: {
        files: unread.transcripts,
        records: unread.records,
        skipped: unread.skipped,
        turns: unread.total,
        new: unread.turns.length,
        chosen: episodes.length,
      },
    },
    async perform(run, { desk }) {
      await study(run, { episodes, desk, limits: project.limits(settings.tokenBudget), votesOnly });
      const state = await project.ledger.read();
      const read = episodes.filter(({ id }) => state.episodes.has(id)).length;
      const waiting = [...state.lessons.values()].filter(({ waiting }) => waiting).length;
      const message = [
        calls === 0 ? nothingNew : `Read ${grouped(read)} of ${plural(unread.turns.length, "new turn")}.`,
        left > 0 && "Evolve again for the rest.",
        waiting > 0 && `${plural(waiting, "lesson")} ${waiting === 1 ? "waits" : "wait"} for another conversation.`,
      ];
      return { message: message.filter(Boolean).join(" ") };
    },
  };
}
