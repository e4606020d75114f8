import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Await its result often during long work, so that the editor gets its turn and Stop is heard. */
export function createPacer(signal?: AbortSignal): () => Promise<void> | undefined {
  let sliceStart = performance.now();
  return () => {
    if (performance.now() - sliceStart < SLICE_MS) return undefined;
    return setImmediate().then(() => {
      signal?.throwIfAborted();
      sliceStart = performance.now();
    });
  };
}

/** Lets one waiter through in each turn of the event loop, in order. */
export function createTurnstile(): () => Promise<void> {
  let last = Promise.resolve();
  return () => (last = last.then(() => setImmediate()));
}
