// What every kind of proposal has in common. `pending.ts` lists the kinds.
import { UserError } from "../../base/errors";
import { sameTextKey, toInertBlock, toInertText } from "../../playbook/content";
import type { PlacedBullet } from "../../playbook/types";
import type { ProposalLists } from "../../protocol/views";
import type { Change } from "../project/change";
import type { ProjectState } from "../project/state";

/** What the user said in accepting. */
export interface Choice {
  /** Their edit. */
  content?: string;
  /** In a conflict, the id of the bullet to keep, or `own` for their own rule. */
  keep?: string;
}

/** It is made from one state, and only while its reason holds there. An acceptance makes it again under the lock. */
export interface Proposal {
  key: string;
  /** What the user types: a new bullet's id, or else the key. */
  name: string;
  /** Describes it among the rejections. A new bullet has its own text there. */
  title?: string;
  inAcceptAll: boolean;
  /** Its acceptance is a write of its own, so that it can be undone by itself. */
  standsAlone?: boolean;
  change(choice: Choice): Change;
  /** Adds its row to the list of its kind. */
  show(lists: ProposalLists): void;
}

/** The user's edit of `proposed`, which may not repeat a bullet other than those that it `replaces`. */
export function editedText(
  { playbook }: ProjectState,
  proposed: string,
  edit: string,
  replaces: (PlacedBullet | undefined)[],
): string {
  const content = proposed.includes("\n") ? toInertBlock(edit) : toInertText(edit);
  const text = sameTextKey(content);
  const twin = playbook.bullets.find((bullet) => !replaces.includes(bullet) && sameTextKey(bullet.content) === text);
  if (twin) throw new UserError(`${twin.id} already says this.`);
  return content;
}
