// Decisions on their way to the extension. Their rows are busy until it answers.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Decision, Update } from "../../src/protocol/messages";
import { send } from "../shared/host";

const waiting = new Map<string, { rows: Set<string>; answer(refusal?: string): void }>();
const changes = new EventTarget();
const announce = (): boolean => changes.dispatchEvent(new Event("change"));

addEventListener("message", ({ data }: MessageEvent<Update>) => {
  if (data.type !== "decided") return;
  waiting.get(data.id)?.answer(data.refusal);
  waiting.delete(data.id);
  announce();
});

/** `rows` are the keys of the rows that it decides. With `onAnswer`, the caller shows a refusal. */
export function decide(rows: string[], decision: Decision, onAnswer?: (refusal?: string) => void): void {
  if (rows.length === 0 || rows.some(isBusy)) return;
  const id = crypto.randomUUID();
  waiting.set(id, { rows: new Set(rows), answer: (refusal) => onAnswer?.(refusal) });
  announce();
  send({ type: "decide", id, decision, hasForm: onAnswer !== undefined });
}

const isBusy = (row: string): boolean => [...waiting.values()].some(({ rows }) => rows.has(row));

/** Draws the component again whenever the answer may differ. */
export function useIsBusy(): (row: string) => boolean {
  const [, setVersion] = useState(0);
  useLayoutEffect(() => {
    const redraw = (): void => setVersion((version) => version + 1);
    changes.addEventListener("change", redraw);
    return () => changes.removeEventListener("change", redraw);
  }, []);
  return isBusy;
}
