import { createCaller, type Ask, type RunPorts } from "./caller";
import type { Settings } from "../settings";

export interface RunContext {
  settings: Settings;
  ask: Ask;
  signal: AbortSignal;
  sandbox?: RunPorts["sandbox"];
  emit: RunPorts["emit"];
  /** Computes a value once for the run, across resumes. */
  remember<T>(key: string, compute: () => T | Promise<T>): Promise<T>;
}

/** However `work` ends, no call is still in flight when this returns. */
export async function withRun<T>(ports: RunPorts, work: (run: RunContext) => Promise<T>): Promise<T> {
  const { settings, emit, recall } = ports;
  const caller = createCaller(ports);
  async function remember<Value>(key: string, compute: () => Value | Promise<Value>): Promise<Value> {
    const earlier = recall(key);
    if (earlier !== undefined) return earlier as Value;
    const value = await compute();
    emit({ type: "memo", key, value });
    return value;
  }
  try {
    return await work({ settings, emit, ask: caller.ask, signal: ports.signal, sandbox: ports.sandbox, remember });
  } finally {
    await caller.close();
  }
}
