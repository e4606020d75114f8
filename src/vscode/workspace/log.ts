// The output channel that a user can attach to a bug report.
import * as vscode from "vscode";
import { UserError } from "../../base/errors";
import { withSourceLines } from "../../base/source-lines";
import { keysIn, stackTraceOf, withoutKeys } from "../../secrets/stack-trace";

let channel: vscode.LogOutputChannel | undefined;
const keysInUse = new Set<string>();

/** Made on first use, so that activation does not pay for it. */
const log = (): vscode.LogOutputChannel =>
  (channel ??= vscode.window.createOutputChannel("ACE Playbook", { log: true }));

export const showLog = (): void => log().show();

export const closeLog = (): void => channel?.dispose();

export const keepOutOfLog = (key: string): void => void keysInUse.add(key);

export const withoutSecrets = (text: string): string => withoutKeys(text, [...keysInUse, ...keysIn(process.env)]);

/** `doing` names the work that failed. What the user can put right is a warning. */
export function logError(doing: string, error: unknown): void {
  log()[error instanceof UserError ? "warn" : "error"](
    withoutSecrets(`${doing}: ${withSourceLines(stackTraceOf(error))}`),
  );
}

/** For a callback that VS Code runs, which would put its error only in a log of its own, and unredacted. */
export function logged<Args extends unknown[], Result>(
  doing: string,
  work: (...args: Args) => Result,
): (...args: Args) => Result | undefined {
  const fail = (error: unknown): undefined => void logError(doing, error);
  return (...args) => {
    try {
      const result = work(...args);
      return result instanceof Promise ? (result.catch(fail) as Result) : result;
    } catch (error) {
      return fail(error);
    }
  };
}
