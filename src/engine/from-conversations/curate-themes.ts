// Reading deep: each theme as a whole, with the turns that it needs, becomes a proposal or bears on a rule.
import { OTHERS } from "../../playbook/sections";
import { admit, type Submission } from "../curation/admission";
import type { CallFailed } from "../../base/errors";
import { bareEvidence } from "../curation/evidence";
import type { Evidence, AdmissionResult } from "../ports";
import { curationJob, type Decision, type ThemeInFull } from "../roles/theme-curator";
import { briefingOn } from "./briefing";
import { episodeBudget, violationsOf, type Learning } from "./learning";
import { askInParts } from "./parts";
import { combine, conversationsIn, isDue, isWellFounded, momentOf, oldestFirst, type Theme } from "./themes";

/** `themes` are in order of support, and those with the least to go on get their turns opened first. */
async function inFull({ run, history }: Learning, themes: Theme[]): Promise<ThemeInFull[]> {
  const wanted = themes
    .toReversed()
    .flatMap((theme) =>
      [theme.citations.findLast(({ needsContext }) => needsContext) ?? []]
        .flat()
        .map((citation) => ({ theme, citation })),
    )
    .slice(0, episodeBudget(run.settings.maxEpisodes).forThemes);
  const episodes = await history.open(wanted.map(({ citation }) => momentOf(citation)));
  return themes.map((theme) => {
    const id = wanted.find((item) => item.theme === theme)?.citation.quote.episode;
    return { theme, episode: episodes.find((episode) => episode.id === id) };
  });
}

/** Newest first, since the latest words are the ones that hold. */
const evidenceOf = ({ citations }: Decision): Evidence[] => citations.toSorted(oldestFirst).reverse().map(bareEvidence);

const writesRule = ({ action, content }: Decision): boolean =>
  (action === "add" || action === "replace") && content !== "";

/** The Curator may have left out so many quotes that the rest no longer carry a rule. */
const lacksGround = (decision: Decision): boolean =>
  decision.action !== "skip" && !isWellFounded(combine(decision.themes, "open").kind, decision.citations);

function toSubmission(decision: Decision): Submission {
  const { action, section, content, target } = decision;
  return {
    type: "ADD",
    section,
    content,
    evidence: evidenceOf(decision),
    replaces: action === "replace" ? target?.content : undefined,
  };
}

function admissionOfProposal(decision: Decision): AdmissionResult[] {
  const { action, target } = decision;
  if (!target?.isProposal || writesRule(decision) || action === "skip") return [];
  const draft = { section: OTHERS, content: "", evidence: evidenceOf(decision) };
  return action === "replace"
    ? [{ kind: "withdraw", draft, target: target.key, reason: "You took this back in a later conversation." }]
    : [{ kind: "support", draft, target: target.key }];
}

async function carryOut(learning: Learning, all: Decision[], key: string): Promise<void> {
  const { run, history, store, learningStore, limits } = learning;
  const decisions = all.filter((decision) => !lacksGround(decision));
  const admissions = await learningStore.submit(key, async (draftPlaybook, nextNumber) => [
    // Each theme yields one rule, so the themes bound a reply and the edit budget does not.
    ...(await admit([decisions.filter(writesRule).map(toSubmission)], draftPlaybook, {
      ...limits,
      nextNumber,
      editBudget: Infinity,
    })),
    ...decisions.flatMap(admissionOfProposal),
  ]);
  if (admissions.some((admission) => admission.kind === "refuse" && admission.overBudget))
    run.emit({ type: "over-budget" });

  const ignored = decisions.filter(({ action, target }) => action === "ignored" && !target!.isProposal);
  const episodes = await history.open(ignored.flatMap(({ citations }) => citations.map(momentOf)));
  const violations = await Promise.all(
    ignored.map(({ target, citations }) => violationsOf(target!, citations, episodes)),
  );
  await learningStore.noteReading([], violations.flat());
  await store.save({ themes: all.flatMap(({ themes }) => themes.map((theme) => ({ ...theme, stage: "curated" }))) });
}

/** A theme on which the Curator is silent stays open for the next run. */
export async function curateThemes(learning: Learning): Promise<(CallFailed | undefined)[]> {
  const { run, store, learningStore, room } = learning;
  // If the playbook fills up, the rules with the most behind them are in.
  const due = store
    .themes()
    .filter(isDue)
    .sort((a, b) => conversationsIn(b.citations) - conversationsIn(a.citations));
  if (due.length === 0) return [];
  const draftPlaybook = await learningStore.draftPlaybook();
  const job = curationJob(briefingOn(draftPlaybook), draftPlaybook);
  return askInParts(run, room, job, await inFull(learning, due), (decisions, part, key) => {
    run.emit({ type: "progress", work: part.length / due.length });
    return carryOut(learning, decisions, key);
  });
}
