import { createTurnstile } from "./pacing";

/** Starting a process blocks its parent, the editor's host for about 5 ms, so only one starts in each turn. */
export const turnToSpawn = createTurnstile();
