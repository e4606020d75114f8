export type Scorer =
  | { type: "number"; tolerance: number }
  | { type: "text" | "contains" | "regex" | "json" | "list" }
  | { type: "judge"; rubric: string }
  | { type: "check"; command: string };

export interface Task {
  /** Names the task by its content, so that it is the same task in every file and run. */
  key: string;
  id: string;
  question: string;
  context?: string;
  target?: string;
  /** A task without one is unlabelled: it can teach, but has no score. */
  scorer?: Scorer;
  /** A command that readies a copy of the workspace. */
  setup?: string;
  /** The commit to start from, in place of the working tree. */
  base?: string;
  /** Paths that are put back before the check. */
  protect?: string[];
  /** The commit that they are taken from, if not the starting state. */
  protectFrom?: string;
}

export interface TaskSets {
  train: Task[];
  dev: Task[];
  test: Task[];
}
