import type * as vscode from "vscode";
import { logged } from "./log";

const runLogged = (work: () => unknown): unknown => logged("In the background", work)();

export interface Deferred extends vscode.Disposable {
  request(): void;
}

/** Runs `work` once, `delayMs` after the first of a burst of requests. */
export function throttled(delayMs: number, work: () => unknown): Deferred {
  let timer: NodeJS.Timeout | undefined;
  return {
    request() {
      timer ??= setTimeout(() => {
        timer = undefined;
        runLogged(work);
      }, delayMs);
    },
    dispose: () => clearTimeout(timer),
  };
}

/** Runs `work` once requests have paused for `delayMs`. */
export function debounced(delayMs: number, work: () => unknown): Deferred {
  let timer: NodeJS.Timeout | undefined;
  return {
    request() {
      clearTimeout(timer);
      timer = setTimeout(() => runLogged(work), delayMs);
    },
    dispose: () => clearTimeout(timer),
  };
}
