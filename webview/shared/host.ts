// The page's link to the extension.
import { useState } from "preact/hooks";
import type { Intent } from "../../src/protocol/messages";
import type { ReportIntent } from "../../src/protocol/report";

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

const host = acquireVsCodeApi();

export const send = (intent: Intent | ReportIntent): void => host.postMessage(intent);

export const command = (name: Extract<Intent, { type: "command" }>["name"]) => (): void =>
  send({ type: "command", name });

/** State that outlives the page, which VS Code drops whenever the view is hidden. */
export function useKeptState<T>(name: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (host.getState()?.[name] as T | undefined) ?? initial);
  return [
    value,
    (next) => {
      host.setState({ ...host.getState(), [name]: next });
      setValue(next);
    },
  ];
}
