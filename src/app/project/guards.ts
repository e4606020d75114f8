// What every write is checked for. Stored state can come from a clone, so nothing is trusted for having been stored.
import { UserError } from "../../base/errors";
import { hasGap, unsafeReason } from "../../engine/curation/admission";
import { toInertBlock, toInertText } from "../../playbook/content";
import { byteLength } from "../../playbook/measure";
import { resolveSection } from "../../playbook/sections";
import type { Playbook } from "../../playbook/types";
import { grouped } from "../../protocol/format";
import { holdsSecret, holdsToken } from "../../secrets/redact";
import type { Addition, Change } from "./change";

/** The write may do harm, as the message says. Ask the user, then write with `force`. */
export class NeedsConsent extends UserError {}

function safeText(
  { id, content: raw, evidence = [] }: Pick<Addition, "id" | "content" | "evidence">,
  force: boolean,
): string {
  const content = toInertBlock(raw);
  if (hasGap({ content, evidence }))
    throw new UserError(
      `${id} cannot be written as it is. What looks like a secret or a personal detail was left out of it, so edit it first.`,
    );
  const unsafe = unsafeReason(content);
  const isGuess = holdsSecret(content) && !holdsToken(content);
  if (unsafe && !isGuess) throw new UserError(`${id} cannot be written. ${unsafe}`);
  if (unsafe && !force) throw new NeedsConsent(`${id} holds what looks like a secret, and every agent would read it.`);
  return content;
}

/** The change with each text that it brings into the playbook made inert. It throws for one that may not enter. */
export function withSafeTexts(change: Change, { sections }: Playbook, force: boolean): Change {
  // The user's own words are in the file already, and move word for word.
  if (change.ownEdits) return change;
  const titles = sections.map(({ title }) => title);
  return {
    ...change,
    add: change.add?.map((bullet) => ({
      ...bullet,
      section: resolveSection(bullet.section, titles, toInertText(bullet.section)),
      content: safeText(bullet, force),
    })),
    rewrite: change.rewrite?.map(({ bullet, content }) => ({
      bullet,
      content: safeText({ id: bullet.id, content }, force),
    })),
  };
}

/** The last defence against a text that acts as a marker or as a bullet. */
export function assertOnlyAsPlanned(before: Playbook, after: Playbook, { add = [], remove = [] }: Change): void {
  const breaks = ({ problems }: Playbook): number => problems.filter(({ kind }) => kind === "broken-marker").length;
  if (breaks(after) > breaks(before) || after.bullets.length !== before.bullets.length + add.length - remove.length)
    throw new UserError("This change would break the playbook's markers or bullets, so nothing was written.");
}

/** A limit never stands in the way of a vote or a removal. */
export function assertWithinLimit(
  name: string,
  before: string,
  after: string,
  change: Change,
  maxBytes = Infinity,
): void {
  const bringsText = [change.add, change.rewrite, change.files].some((items) => items?.length);
  const bytes = byteLength(after);
  if (!bringsText || bytes <= maxBytes || bytes <= byteLength(before)) return;
  throw new NeedsConsent(
    `${name} would be ${grouped(bytes)} bytes. Codex reads only the first ${grouped(maxBytes)}, so it would miss the end of the file.`,
  );
}
