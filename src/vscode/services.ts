import type * as vscode from "vscode";
import type { Keys } from "./keys";
import type { Runner } from "./runner";
import type { Sessions } from "./sessions";

/** What commands work with. */
export interface Services {
  sessions: Sessions;
  runner: Runner;
  keys: Keys;
  extensionUri: vscode.Uri;
  /** Per workspace. */
  memory: vscode.Memento;
}
