import type * as vscode from "vscode";
import type { Keys } from "../models/keys";
import type { Questions } from "../views/questions";
import type { Runner } from "../runs/runner";
import type { Sessions } from "../workspace/sessions";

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
