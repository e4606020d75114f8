// How large a playbook may grow.
import { applyChange } from "../playbook/edit";
import { bulletTokens, byteLength, estimateTokens, playbookTokens } from "../playbook/measure";
import { parsePlaybook } from "../playbook/parse";
import type { Bullet, Playbook } from "../playbook/types";

/** More than the markers and blank lines that one bullet can bring with it. */
const OVERHEAD_TOKENS = 30;

export interface Limits {
  tokenBudget: number;
  /** For the whole file, where an agent reads no further. */
  maxFileBytes?: number;
}

export function sizeReason(playbook: Playbook, { tokenBudget, maxFileBytes = Infinity }: Limits): string | undefined {
  if (playbookTokens(playbook) > tokenBudget) return `The playbook would pass its budget of ${tokenBudget} tokens.`;
  return byteLength(playbook.text) > maxFileBytes
    ? `The file would pass ${maxFileBytes} bytes, where Codex stops reading.`
    : undefined;
}

/** In tokens. */
export const roomLeft = (playbook: Playbook, { tokenBudget, maxFileBytes = Infinity }: Limits): number =>
  Math.min(tokenBudget - playbookTokens(playbook), Math.floor((maxFileBytes - byteLength(playbook.text)) / 4));

/** `add` takes a bullet, or gives the reason why it does not fit. It rebuilds the file only near a limit. */
export function createSizer(start: Playbook, limits: Limits): { add(bullet: Bullet): string | undefined } {
  let playbook = start;
  let unwritten: Bullet[] = [];
  let sureRoom = roomLeft(playbook, limits);
  const grownBy = (add: Bullet[]): Playbook =>
    add.length > 0 ? parsePlaybook(applyChange(playbook, { add })) : playbook;
  return {
    add(bullet) {
      const atMost = bulletTokens(bullet) + estimateTokens(bullet.section) + OVERHEAD_TOKENS;
      if (atMost > sureRoom) {
        [playbook, unwritten] = [grownBy(unwritten), []];
        sureRoom = roomLeft(playbook, limits);
        const reason = atMost > sureRoom ? sizeReason(grownBy([bullet]), limits) : undefined;
        if (reason) return reason;
      }
      unwritten.push(bullet);
      sureRoom -= atMost;
      return undefined;
    },
  };
}
