import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Await its result often during long work, so that the editor gets its turn and Stop is heard. */
export function createPacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let sliceStart = performance.now();
  return () => {
    if (performance.now() - sliceStart < SLICE_MS) return undefined;
    return nextTurn().then(() => {
      signal?.throwIfAborted();
      sliceStart = performance.now();
    });
  };
}

/** Await it between two passes over a playbook or a task set, so that their times do not add up to one stall. */
export async function nextTurn(): Promise<void> {
  // The first can end before any timer or message has had its turn.
  await setImmediate();
  await setImmediate();
}

export async function mapPaced<Item, Result>(items: readonly Item[], map: (item: Item) => Result): Promise<Result[]> {
  const pace = createPacer();
  const results: Result[] = [];
  for (const item of items) {
    results.push(map(item));
    const pause = pace();
    if (pause) await pause;
  }
  return results;
}

/** Lets one waiter through in each turn of the event loop, in order. */
export function createTurnstile(): () => Promise<void> {
  let last = Promise.resolve();
  return () => (last = last.then(() => setImmediate()));
}
