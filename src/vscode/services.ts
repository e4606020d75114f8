import type * as vscode from "vscode";
import type { Keys } from "./keys";
import type { Questions } from "./questions";
import type { Runner } from "./runner";
import type { Sessions } from "./sessions";

/** What commands work with. */
export interface Services {
  sessions: Sessions;
  runner: Runner;
  questions: Questions;
  keys: Keys;
  extensionUri: vscode.Uri;
  /** Per workspace. */
  memory: vscode.Memento;
}
