// Every model call goes through here: replay, concurrency, retries and the spending cap.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { estimateTokens } from "../../playbook/measure";
import { promptDigest } from "../../base/digest";
import { CallFailed, ModelUnavailable, PromptCut, SpendingCapReached } from "../../base/errors";
import type { RunEvent } from "./events";
import { createTurnstile } from "../../base/pacing";
import type { Model, ModelReply, ModelRequest, Usage, Sandbox } from "../ports";
import type { Settings } from "../settings";
import { stillValid, type Journalled } from "./replay";
import { Slots } from "./slots";

const MAX_TRIES = 4;
const FIRST_BACKOFF_MS = 250;
/** Providers cache a prefix from about 1,024 tokens up. */
const CACHEABLE_CHARS = 4096;

export interface RunPorts {
  model: Model;
  sandbox?: Sandbox;
  settings: Settings;
  signal: AbortSignal;
  emit(event: RunEvent): void;
  /** Names who attempts and who judges. What others measured in an earlier sitting is measured again. */
  performers?: { generator?: string; judge?: string };
  /** The replies or memos that this run journalled under a key before it was interrupted. */
  recall(key: string): Journalled[] | undefined;
}

export interface Prompt<T> extends Omit<ModelRequest, "sampled"> {
  sampled?: boolean;
  /** A digest of what the reply rests on. A resumed run makes the call again if that has changed. */
  basis?: string;
  /** If it is too long for the model, the asker sends it again in parts. That is then no failure, and ends no run. */
  canSplit?: boolean;
  /** Does the work in place of the model, with the same slots, retries and journal. */
  send?(signal: AbortSignal): Promise<ModelReply>;
  /** Throws `MalformedReply`. */
  read(reply: string, usage?: Usage): T;
}

/** `key` names the call's place in the run. Calls with a higher priority get a free slot first. */
export type Ask = <T>(key: string, prompt: Prompt<T>, priority: number) => Promise<T>;

export function createCaller(ports: RunPorts): { ask: Ask; close(): Promise<void> } {
  const { model, settings, emit, recall } = ports;
  const halt = new AbortController();
  const signal = AbortSignal.any([ports.signal, halt.signal]);
  setMaxListeners(0, signal);
  const slots = new Slots(settings.concurrency);
  const firstCalls = new Map<string, Promise<unknown>>();
  const takeTurn = createTurnstile();
  let tokensSpent = 0;
  const isCapped = (): boolean => tokensSpent >= (settings.spendingCap ?? Infinity);

  async function tryOnce<T>(key: string, prompt: Prompt<T>, tries: number): Promise<T> {
    // Encoding a whole batch of long prompts in one go would stall the editor.
    await takeTurn();
    signal.throwIfAborted();
    if (isCapped()) throw new SpendingCapReached();
    const { role, system, user, schema, basis } = prompt;
    let reply: ModelReply | undefined;
    let usage: Usage | undefined;
    try {
      reply = await (prompt.send?.(signal) ??
        model.complete({ role, system, user, schema, sampled: tries > 1 || prompt.sampled === true }, signal));
      slots.noteAnswer();
      usage = reply.usage ?? estimateUsage(prompt, reply.text);
      tokensSpent += usage.inputTokens + usage.outputTokens;
      if (prompt.canSplit && reply.usage) assertNotCut(reply.usage);
      if (reply.cutOff) throw new CallFailed("The reply was cut off.", { tooLong: true });
      if (!reply.text.trim()) throw new CallFailed("The reply was empty.");
      const value = prompt.read(reply.text, usage);
      const isRedone = recall(key)?.every((entry) => entry.basis !== basis) || undefined;
      emit({ type: "call", key, basis, isRedone, role, system, user, reply: reply.text, usage });
      return value;
    } catch (thrown) {
      signal.throwIfAborted();
      const error = prompt.canSplit ? asSplittable(thrown) : thrown;
      if (error instanceof CallFailed) {
        if (error.hints.overloaded) slots.noteOverload();
        const final = isFinal(error, tries) && !(prompt.canSplit && error.hints.tooLong);
        emit({ type: "call-failed", key, role, message: error.message, final, reply: reply?.text, usage });
        if (error.hints.unreachable && final) halt.abort(new ModelUnavailable(error.message));
      } else halt.abort(error);
      signal.throwIfAborted();
      throw error;
    }
  }

  async function tryRepeatedly<T>(first: Promise<T>, again: (tries: number) => Promise<T>): Promise<T> {
    for (let tries = 1, attempt = first; ; attempt = again(++tries)) {
      try {
        return await attempt;
      } catch (error) {
        if (!(error instanceof CallFailed) || isFinal(error, tries)) throw error;
        const wait = error.hints.retryAfterMs ?? FIRST_BACKOFF_MS * 3 ** (tries - 1);
        await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  /** The first call with a long prefix goes alone, so that the others find it in the provider's cache. */
  async function afterWarmUp<T>({ role, system, send: own, canSplit }: Prompt<T>, send: () => Promise<T>): Promise<T> {
    // The Curator's prefix is mostly cached from its last round, and the next batch is waiting for it.
    // Parts of a history are slow to answer and mostly their own text, so waiting would save little.
    if (own || canSplit || role === "curator" || system.length < CACHEABLE_CHARS) return send();
    const prefix = `${role} ${promptDigest(system)}`;
    const firstCall = firstCalls.get(prefix);
    if (firstCall) return firstCall.then(send, send);
    const call = send();
    firstCalls.set(prefix, call);
    return call;
  }

  return {
    async ask<T>(key: string, prompt: Prompt<T>, priority: number): Promise<T> {
      const journalled = stillValid(recall(key), prompt.basis);
      try {
        if (typeof journalled?.value === "string") return prompt.read(journalled.value, journalled.usage);
      } catch {
        // The reply is unreadable, say after redaction, so the call is made again.
      }
      const send = (tries: number): Promise<T> => slots.add(() => tryOnce(key, prompt, tries), { priority });
      return tryRepeatedly(
        afterWarmUp(prompt, () => send(1)),
        send,
      );
    },
    async close() {
      // Calls in flight at the cap are paid for, so they may finish and reach the journal.
      if (isCapped()) await slots.onIdle();
      halt.abort();
      await slots.onIdle();
    },
  };
}

const isFinal = (error: CallFailed, tries: number): boolean => tries >= MAX_TRIES || error.hints.permanent === true;

/** A local server cuts a prompt to its context, a power of two. A wrong guess here costs only a second call. */
function assertNotCut({ inputTokens }: Usage): void {
  if (inputTokens > 4000 && Math.abs(inputTokens - 2 ** Math.round(Math.log2(inputTokens))) <= 4)
    throw new PromptCut(`The server read only ${inputTokens} tokens of the prompt.`, inputTokens);
}

function asSplittable(error: unknown): unknown {
  const hints = { tooLong: true, permanent: true };
  if (error instanceof PromptCut)
    return new CallFailed(error.message, { ...hints, contextTokens: error.contextTokens });
  return error instanceof CallFailed && error.hints.tooLong
    ? new CallFailed(error.message, { ...error.hints, ...hints })
    : error;
}

const estimateUsage = ({ system, user }: Prompt<unknown>, reply: string): Usage => ({
  inputTokens: estimateTokens(system + user),
  cachedTokens: 0,
  outputTokens: estimateTokens(reply),
});
