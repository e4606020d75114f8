// Work that may not fit one call. It is cut to the model's context, which is learned from the first refusal.
import { estimateTokens } from "../../playbook/measure";
import { inBackground } from "../../base/background";
import type { Prompt } from "../calls/caller";
import type { RunContext } from "../calls/context";
import { digest } from "../../base/digest";
import { CallFailed, keepCallFailure, ModelUnavailable } from "../../base/errors";
import { mapPaced, nextTurn } from "../../base/pacing";
import type { Settings } from "../settings";

const USUAL_CONTEXT = 64_000;
/** The rest is for the reply, and for text that takes more tokens than its size suggests. */
const PROMPT_SHARE = 0.6;
const SMALLEST_ROOM = 1800;

/** The tokens that one prompt may have. It only ever shrinks. */
export interface Room {
  tokens: number;
}

export const roomFor = ({ contextTokens = USUAL_CONTEXT }: Settings): Room => ({
  tokens: Math.floor(contextTokens * PROMPT_SHARE),
});

export interface Job<Item, Reply> {
  /** Starts the key of each call. */
  name: string;
  /** With no items, it must be as long as what all calls share. */
  prompt(items: Item[], room: number): Prompt<Reply>;
  tokensOf(item: Item, room: number): number;
  maxItems?: number;
}

export const tokensIn = ({ system, user }: Pick<Prompt<unknown>, "system" | "user">): number =>
  estimateTokens(system) + estimateTokens(user);

/** In order, and of about equal size. */
export async function partsOf<Item>(job: Job<Item, unknown>, items: Item[], room: number): Promise<Item[][]> {
  const capacity = Math.max(room / 4, room - tokensIn(job.prompt([], room)));
  const sizes = await mapPaced(items, (item) =>
    Math.max(job.tokensOf(item, room), capacity / (job.maxItems ?? Infinity)),
  );
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const even = total / Math.ceil(total / capacity);
  const parts: Item[][] = [];
  let used = Infinity;
  for (const [index, size] of sizes.entries()) {
    if (used >= even || used + size > capacity + 1) {
      parts.push([]);
      used = 0;
    }
    parts.at(-1)!.push(items[index]!);
    used += size;
  }
  return parts;
}

function shrink(room: Room, refused: number, { message, hints }: CallFailed): void {
  const stated = (hints.contextTokens ?? Infinity) * PROMPT_SHARE;
  const fitting = Math.floor(stated < 0.9 * refused ? stated : refused / 2);
  if (fitting < SMALLEST_ROOM)
    throw new ModelUnavailable(`Learning from conversations needs a context of 4,000 tokens or more. ${message}`);
  room.tokens = Math.min(room.tokens, fitting);
}

/** All parts at once. `onReply` hears each as it comes. Gives each call's failure, or undefined if it was answered. */
export async function askInParts<Item, Reply>(
  run: RunContext,
  room: Room,
  job: Job<Item, Reply>,
  items: Item[],
  onReply: (reply: Reply, items: Item[], key: string) => unknown,
): Promise<(CallFailed | undefined)[]> {
  async function ask(part: Item[], tokens: number): Promise<(CallFailed | undefined)[]> {
    const prompt = { ...job.prompt(part, tokens), canSplit: true };
    // The reply cites by number, so a journalled one holds only for the very same prompt.
    const key = `${job.name}/${digest(prompt.system, prompt.user)}`;
    const reply = await run.ask(key, prompt, 0).catch(keepCallFailure);
    if (!(reply instanceof CallFailed)) await onReply(reply, part, key);
    else if (reply.hints.tooLong) {
      shrink(room, tokensIn(prompt), reply);
      return askInParts(run, room, job, part, onReply);
    }
    return [reply instanceof CallFailed ? reply : undefined];
  }

  const { tokens } = room;
  const calls: ReturnType<typeof ask>[] = [];
  for (const part of await partsOf(job, items, tokens)) {
    calls.push(inBackground(ask(part, tokens)));
    await nextTurn();
  }
  return (await Promise.all(calls)).flat();
}
