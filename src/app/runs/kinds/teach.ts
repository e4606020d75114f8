// ACE: Teach. `source.note` is what the user typed, and `source.selection` what they pointed at.
import { unsafeReason } from "../../../engine/curation/admission";
import { roomLeft } from "../../../engine/curation/budget";
import { curateGroups } from "../../../engine/curation/curate";
import { digest } from "../../../base/digest";
import { ModelUnavailable, UserError } from "../../../base/errors";
import { nextTurn } from "../../../base/pacing";
import type { Evidence } from "../../../engine/ports";
import { clip } from "../../../engine/roles/blocks";
import { curatorBriefing, curatorPrompt } from "../../../engine/roles/curator";
import { toInertText } from "../../../playbook/content";
import { OTHERS } from "../../../playbook/sections";
import { keepExcerpts } from "../../../store/state-folder";
import { redactPrivate } from "../../../transcripts/privacy";
import { draftPlaybookOf } from "../learning-store";
import { checkRoom, type Plan, type RunRequest } from "../plan";
import type { Project } from "../../project/project";

const MAX_CHARS = 8000;

export async function planTeaching(project: Project, request: RunRequest): Promise<Plan> {
  const { source, settings } = request;
  const [note, selection] = [source.note, source.selection].map((text = "") => {
    if (text.length > MAX_CHARS)
      throw new UserError(`That is more than ${MAX_CHARS} characters. Pick out the part that matters.`);
    return redactPrivate(text.trim(), false);
  }) as [string, string];
  if (!note && !selection) throw new UserError("Say what the agent should learn.");
  const state = await project.readState();
  const at = new Date().toISOString();
  const episode = digest(note, selection);
  const evidence: Evidence = {
    source: episode,
    label: `You, ${at.slice(0, 10)}`,
    question: "",
    outcome: "",
    mistake: selection,
    cause: "",
    approach: "",
    insight: note || "The user picked out the text above. Write the rule that would have avoided it.",
    quote: { text: clip(note || selection, 500), speaker: "user", episode, at },
  };
  const limits = project.limits(settings.tokenBudget);
  const draftPlaybook = draftPlaybookOf(state, await project.alsoLoaded());
  await nextTurn();
  const round = {
    draftPlaybook,
    briefing: curatorBriefing(draftPlaybook, settings),
    tokensLeft: roomLeft(draftPlaybook.playbook, limits),
    maxChars: settings.maxEvidenceChars,
  };
  const { system, user } = curatorPrompt(round, [[evidence]]);

  return {
    ...request,
    source: { note, selection },
    roles: ["curator"],
    calls: 1,
    summary: "Turn your note into a proposal.",
    notes: [],
    overBudget: checkRoom(project, state.playbook, request),
    preview: () => `${system}\n\n${user}`,
    async perform(run, { learningStore }) {
      run.emit({ type: "phase", phase: "curating" });
      const text = `${[evidence.label, note, selection].filter(Boolean).join("\n\n")}\n`;
      await keepExcerpts(project.root, [{ episode, text }]);
      const curation = await curateGroups(run, { learningStore, limits }, 0, [[[evidence]]]);
      if (!curation) return { message: "Nothing was proposed, since there is no room for another bullet." };
      const { admissions, outcomes } = curation;
      if (outcomes[0]) throw new ModelUnavailable(outcomes[0].message);
      if (admissions.some(({ kind }) => kind === "admit")) return {};
      const refusal = admissions.find((admission) => admission.kind === "refuse");
      if (refusal) return { message: `Nothing was proposed. ${refusal.reason}` };
      const reason = "The Curator saw nothing new in it.";
      if (!note) return { message: `Nothing was proposed. ${reason}` };
      // The user has the last word on their own note.
      const draft = { section: OTHERS, content: toInertText(note), evidence: [evidence] };
      await learningStore.submit("note", () => [
        { kind: "refuse", draft, reason, restorable: !unsafeReason(draft.content) },
      ]);
      return { message: `Nothing was proposed. ${reason} To add your note as it is, restore it from Rejections.` };
    },
  };
}
