import { createCaller, type Ask, type RunPorts } from "./caller";
import { stillValid } from "./replay";
import type { Settings } from "../settings";

export interface RunContext {
  settings: Settings;
  ask: Ask;
  signal: AbortSignal;
  sandbox?: RunPorts["sandbox"];
  performers?: RunPorts["performers"];
  emit: RunPorts["emit"];
  /** Computes a value once for the run, across resumes, and again if `basis` has changed. */
  remember<T>(key: string, compute: () => T | Promise<T>, basis?: string): Promise<T>;
}

/** However `work` ends, no call is still in flight when this returns. */
export async function withRun<T>(ports: RunPorts, work: (run: RunContext) => Promise<T>): Promise<T> {
  const { settings, emit, recall, signal, sandbox, performers } = ports;
  const caller = createCaller(ports);
  async function remember<Value>(key: string, compute: () => Value | Promise<Value>, basis?: string): Promise<Value> {
    const earlier = stillValid(recall(key), basis);
    if (earlier?.value !== undefined) return earlier.value as Value;
    const value = await compute();
    emit({ type: "memo", key, basis, value });
    return value;
  }
  try {
    return await work({ settings, emit, ask: caller.ask, signal, sandbox, performers, remember });
  } finally {
    await caller.close();
  }
}
