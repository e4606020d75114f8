// How large a playbook may grow.
import { applyChange } from "../../playbook/edit";
import { bulletTokens, byteLength, estimateTokens, playbookTokens } from "../../playbook/measure";
import { parsePlaybook } from "../../playbook/parse";
import type { Bullet, Playbook } from "../../playbook/types";

/** More than the markers and blank lines that one bullet can bring with it. */
const OVERHEAD_TOKENS = 30;

export interface Limits {
  tokenBudget: number;
  /** For the whole file, where an agent reads no further. */
  maxFileBytes?: number;
}

interface Size {
  /** Of the playbook. */
  tokens: number;
  /** Of the whole file. */
  bytes: number;
}

const sizeOf = (playbook: Playbook): Size => ({ tokens: playbookTokens(playbook), bytes: byteLength(playbook.text) });

function refusalOf({ tokens, bytes }: Size, { tokenBudget, maxFileBytes = Infinity }: Limits): string | undefined {
  if (tokens > tokenBudget) return `The playbook would pass its budget of ${tokenBudget} tokens.`;
  return bytes > maxFileBytes ? `The file would pass ${maxFileBytes} bytes, where Codex stops reading.` : undefined;
}

export const sizeReason = (playbook: Playbook, limits: Limits): string | undefined =>
  refusalOf(sizeOf(playbook), limits);

/** In tokens. */
export const roomLeft = (playbook: Playbook, { tokenBudget, maxFileBytes = Infinity }: Limits): number =>
  Math.min(tokenBudget - playbookTokens(playbook), Math.floor((maxFileBytes - byteLength(playbook.text)) / 4));

/** `add` takes a bullet, or gives the reason why it does not fit. It rebuilds the file only for a close call. */
export function createSizer(start: Playbook, limits: Limits): { add(bullet: Bullet): string | undefined } {
  let [playbook, size] = [start, sizeOf(start)];
  let unwritten: Bullet[] = [];
  const grownBy = (add: Bullet[]): Playbook => parsePlaybook(applyChange(playbook, { add }));
  let unwrittenAtMost = 0;
  const refusalAfter = (tokens: number): string | undefined =>
    refusalOf({ tokens: size.tokens + tokens, bytes: size.bytes + 4 * tokens }, limits);
  return {
    add(bullet) {
      const atMost = bulletTokens(bullet) + estimateTokens(bullet.section) + OVERHEAD_TOKENS;
      if (unwritten.length > 0 && refusalAfter(unwrittenAtMost + atMost)) {
        playbook = grownBy(unwritten);
        [size, unwritten, unwrittenAtMost] = [sizeOf(playbook), [], 0];
      }
      const reason =
        refusalAfter(atMost) && (refusalAfter(bulletTokens(bullet) - 1) ?? sizeReason(grownBy([bullet]), limits));
      if (reason) return reason;
      unwritten.push(bullet);
      unwrittenAtMost += atMost;
      return undefined;
    },
  };
}
