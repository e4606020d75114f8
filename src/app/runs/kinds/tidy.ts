// ACE: Tidy Playbook. With `source.model` set to "none", it does only what needs no model.
import { roomLeft } from "../../../engine/curation/budget";
import type { RunContext } from "../../../engine/calls/context";
import { messageOf } from "../../../base/errors";
import { nextTurn } from "../../../base/pacing";
import type { Embed } from "../../../engine/ports";
import { pairsByCosine, pairsByWords, type Pair } from "../../../engine/tidy/shortlist";
import {
  CHARS_PER_CALL,
  charsOf,
  compare,
  entriesOf,
  packCalls,
  suggest,
  type Tidying,
} from "../../../engine/tidy/find";
import type { TidyProposal } from "../../../engine/tidy/proposals";
import { assertWritable } from "../../../playbook/edit";
import { byteLength, playbookTokens } from "../../../playbook/measure";
import { ownText } from "../../../playbook/parse";
import { ownRules } from "../../../playbook/own-rules";
import { plural } from "../../../protocol/format";
import { cachedVectors } from "../../../store/vector-cache";
import type { Plan, RunRequest } from "../plan";
import type { Project } from "../../project/project";
import { pendingTidying, statementsBeside } from "../../proposals/tidy";
import { countsOf } from "../../project/state";

/** After lessons were turned away for want of room, this share of the budget is freed. */
const HEADROOM = 0.2;

async function tidyingOf(project: Project, { settings }: RunRequest): Promise<Tidying> {
  const state = await project.readState();
  const { playbook, ledger } = state;
  assertWritable(playbook);
  const { tokenBudget, maxFileBytes = Infinity } = project.limits(settings.tokenBudget);
  // Where the user's own text is too long by itself, no retirement would bring the file within the limit.
  const limits = { tokenBudget, maxFileBytes: byteLength(ownText(playbook)) < maxFileBytes ? maxFileBytes : undefined };
  const own = ownRules(playbook);
  const wasFull = [...ledger.runs.values()].findLast(({ started }) => started.kind !== "tidy")?.ended?.overBudget;
  return {
    bullets: playbook.bullets.map((bullet) => ({
      ...bullet,
      ...countsOf(bullet, state),
      key: state.rules.keyOf(bullet),
    })),
    ownRules: own.map(({ text }) => text),
    saidElsewhere: statementsBeside(playbook, await project.alsoLoaded()),
    excess: (wasFull ? HEADROOM * limits.tokenBudget : 0) - roomLeft(playbook, limits),
    tokens: playbookTokens(playbook),
    declined: new Set(ledger.rejections.keys()),
  };
}

/** What a model found has been paid for, so a run without one keeps it. */
async function foundEarlier(project: Project): Promise<TidyProposal[]> {
  const upkeep = pendingTidying(await project.readState(), await project.alsoLoaded());
  return upkeep.filter(({ kind, content }) => kind === "conflict" || content !== undefined);
}

export async function planTidying(project: Project, request: RunRequest): Promise<Plan> {
  const tidying = await tidyingOf(project, request);
  await nextTurn();
  const { entries } = entriesOf(tidying);
  await nextTurn();
  const texts = entries.map(({ content }) => content);
  const usesModel =
    request.source.model !== "none" && entries.length > 1 && entries.some(({ bullets }) => bullets.length > 0);
  const fitsOneCall = charsOf(entries) <= request.settings.maxEvidenceChars;

  async function shortlist(
    { settings, signal }: RunContext,
    embed?: Embed,
  ): Promise<{ pairs: Pair[]; method: string }> {
    let method = "Shortlisted by word overlap.";
    try {
      if (embed)
        return {
          pairs: await pairsByCosine(
            await cachedVectors(project.root, embed, texts, signal),
            settings.similarity,
            signal,
          ),
          method: "Shortlisted by embeddings.",
        };
    } catch (error) {
      signal.throwIfAborted();
      method = `Shortlisted by word overlap, since embedding failed: ${messageOf(error)}`;
    }
    return { pairs: await pairsByWords(texts, undefined, signal), method };
  }

  return {
    ...request,
    roles: usesModel ? ["curator"] : [],
    calls: !usesModel ? 0 : fitsOneCall ? 1 : Math.ceil(charsOf(entries) / CHARS_PER_CALL),
    summary: `Look for repeats, conflicts and bullets to retire among ${plural(tidying.bullets.length, "bullet")}.`,
    notes: [],
    async perform(run, { embed }) {
      const listed = usesModel && !fitsOneCall ? await shortlist(run, embed) : undefined;
      const found = usesModel
        ? await compare(run, listed ? packCalls(entries, listed.pairs) : [[entries]])
        : await foundEarlier(project);
      const items = suggest(tidying, found);
      await project.transact(({ append }) => append([{ type: "upkeep", items }]));
      const count = (wanted: TidyProposal["kind"], noun: string): string =>
        plural(items.filter(({ kind }) => kind === wanted).length, noun);
      const tally = `${count("merge", "merge")}, ${count("conflict", "conflict")}, ${count("retire", "retirement")}.`;
      const method = request.source.model === "none" ? "With no model, only exact repeats are merged." : listed?.method;
      return { message: [items.length > 0 ? tally : "Nothing to tidy.", method].filter(Boolean).join(" ") };
    },
  };
}
