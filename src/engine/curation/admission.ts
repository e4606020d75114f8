// What code lets into the draft playbook, whatever the Curator says.
import { sameTextKey, toInertBlock, toInertText } from "../../playbook/content";
import { ownRules, statementsOf } from "../../playbook/own-rules";
import { holdsPlaceholder, holdsSecret, holdsToken, REDACTED, redactSecrets } from "../../secrets/redact";
import { resolveSection, sectionPrefix } from "../../playbook/sections";
import { formatId } from "../../playbook/syntax";
import type { Playbook } from "../../playbook/types";
import { createSizer, type Limits } from "./budget";
import { mapPaced } from "../../base/pacing";
import type { DraftPlaybook, Draft, Evidence, AdmissionResult } from "../ports";
import { clip } from "../roles/blocks";
import type { Operation } from "../roles/curator";
import { ownRuleKey, statementsElsewhere } from "./rules";

const MAX_BULLET_CHARS = 1000;
/** A shorter question may well be a phrase that belongs in a rule. */
const MIN_MEMORISED_CHARS = 40;

export type Submission = Omit<Operation, "sources"> & Pick<Draft, "evidence" | "counts" | "replaces">;

/** Why a text may not enter the file, unless the user overrules a guess. */
export function unsafeReason(content: string): string | undefined {
  if (!/[\p{L}\p{N}]/u.test(content)) return "It has no text.";
  return holdsSecret(content) ? "It holds what looks like a secret." : undefined;
}

/** Something was redacted from it, or from the conversation that it came of. It cannot be written as it is. */
export const hasGap = ({ content, evidence }: Pick<Draft, "content" | "evidence">): boolean =>
  content.includes(REDACTED) || (evidence.some(({ quote }) => quote) && holdsPlaceholder(content));

/** Rules on each operation of each reply in turn. An admitted bullet counts against those after it. */
export async function admit(
  replies: Submission[][],
  draftPlaybook: DraftPlaybook,
  { nextNumber, editBudget, ...limits }: Limits & { nextNumber: number; editBudget: number },
): Promise<AdmissionResult[]> {
  const { playbook } = draftPlaybook;
  const sizer = createSizer(playbook, limits);
  const byText = async <T extends { content: string }>(items: T[]): Promise<Map<string, T>> =>
    new Map(await mapPaced(items, (item) => [sameTextKey(item.content), item] as const));
  const existing = await byText<{ id: string; content: string }>(playbook.bullets);
  const pending = await byText(draftPlaybook.pending);
  const rejected = await byText(draftPlaybook.rejections.filter(({ byUser }) => byUser));
  const own = new Map(
    ownRules(playbook).flatMap((rule) => statementsOf(rule).map((text) => [sameTextKey(text), rule] as const)),
  );
  const elsewhere = statementsElsewhere(draftPlaybook);
  const admitted = new Map<string, Draft>();

  function rule(submission: Submission, isPastEditBudget: boolean): AdmissionResult[] {
    const draft = toDraft(submission, playbook);
    const refuse = (reason: string, restorable = false): AdmissionResult => ({
      kind: "refuse",
      draft,
      reason,
      restorable,
    });
    if (!isAdd(submission))
      return [refuse(`The Curator may only ADD, not ${JSON.stringify(clip(submission.type, 30))}.`)];
    const unsafe = unsafeReason(draft.content);
    // A secret that is only guessed at may be none, and the user can put it back.
    if (unsafe) return [refuse(unsafe, hasGap(draft) && !holdsToken(String(submission.content)))];
    if (hasGap(draft)) return [refuse("It holds a placeholder for a customer's details.", true)];

    const text = sameTextKey(draft.content);
    const support = (target?: string): AdmissionResult[] => (target ? [{ kind: "support", draft, target }] : []);
    const [twin, bullet, ownRule] = [pending.get(text), existing.get(text), own.get(text)];
    admitted.get(text)?.evidence.push(...draft.evidence);
    if (twin) return [refuse(`It repeats the proposal ${twin.id}.`), ...support(twin.key)];
    if (bullet) return [refuse(`It repeats ${bullet.id}.`), ...support(draftPlaybook.find(bullet.id)?.key)];
    if (rejected.has(text)) return [refuse("You rejected this before.")];
    if (ownRule) return [refuse("Your own instructions already say this."), ...support(ownRuleKey(ownRule))];
    if (elsewhere.has(text)) return [refuse(`${elsewhere.get(text)} already says this.`)];
    if (isPastEditBudget) return [refuse(`One reply may add only ${editBudget} bullets.`, true)];
    if (!draft.counts && draft.content.length > MAX_BULLET_CHARS)
      return [refuse(`It is longer than ${MAX_BULLET_CHARS} characters.`, true)];
    if (isMemorised(text, draft.evidence)) return [refuse("It memorises one task.", true)];

    const id = formatId(sectionPrefix(draft.section), nextNumber);
    const tooBig = sizer.add({
      id,
      section: draft.section,
      content: draft.content,
      helpful: 0,
      harmful: 0,
      ...draft.counts,
    });
    if (tooBig) return [{ kind: "refuse", draft, reason: tooBig, restorable: true, overBudget: true }];
    nextNumber++;
    existing.set(text, { id, content: draft.content });
    admitted.set(text, draft);
    const outworn = pending.get(sameTextKey(draft.replaces ?? ""));
    const withdrawal =
      outworn && ({ kind: "withdraw", draft, target: outworn.key, reason: `${id} took its place.` } as const);
    return [{ kind: "admit", draft, id }, ...(withdrawal ? [withdrawal] : [])];
  }

  const inTurn = replies.flatMap((operations) => {
    let adds = 0;
    return operations.map((operation) => [operation, isAdd(operation) && ++adds > editBudget] as const);
  });
  return (await mapPaced(inTurn, (turn) => rule(...turn))).flat();
}

const isAdd = ({ type }: Submission): boolean => type.trim().toUpperCase() === "ADD";

/** An imported bullet, which is one with counts, keeps its heading, its lines and its length. */
function toDraft({ section, content, evidence, counts, replaces }: Submission, { sections }: Playbook): Draft {
  return {
    section: resolveSection(
      section,
      sections.map(({ title }) => title),
      counts && toInertText(section),
    ),
    content: redactSecrets(counts ? toInertBlock(content) : toInertText(clip(content, 10 * MAX_BULLET_CHARS))),
    evidence: [...evidence],
    counts,
    replaces,
  };
}

const isMemorised = (text: string, evidence: Evidence[]): boolean =>
  evidence.some(
    ({ question, answer }) =>
      answer !== undefined && question.length >= MIN_MEMORISED_CHARS && text.includes(sameTextKey(question)),
  );
