// The page's link to the extension.
import { useState } from "preact/hooks";
import type { Intent, PageError } from "../../src/protocol/messages";
import type { ReportIntent } from "../../src/protocol/report";

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

const host = acquireVsCodeApi();

export const send = (message: Intent | ReportIntent | PageError): void => host.postMessage(message);

function sendError(thrown: unknown): void {
  const { message, stack = message } = thrown instanceof Error ? thrown : new Error(String(thrown));
  send({ type: "error", message, stack });
}

// An event with no error is the browser's own remark, such as that it has put off a resize until the next frame.
addEventListener("error", ({ error }) => Boolean(error) && sendError(error));
addEventListener("unhandledrejection", ({ reason }) => sendError(reason));

export const command = (name: Extract<Intent, { type: "command" }>["name"]) => (): void =>
  send({ type: "command", name });

/** State that outlives the page, which VS Code drops whenever the view is hidden. */
export function useKeptState<T>(name: string, initial: T): [T, (next: T | ((latest: T) => T)) => void] {
  const read = (): T => (host.getState()?.[name] as T | undefined) ?? initial;
  const [value, setValue] = useState(read);
  return [
    value,
    (next) => {
      const kept = next instanceof Function ? next(read()) : next;
      host.setState({ ...host.getState(), [name]: kept });
      setValue(kept);
    },
  ];
}
