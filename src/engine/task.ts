export type Scorer =
  | { type: "number"; tolerance: number }
  | { type: "text" | "contains" | "regex" | "json" | "list" }
  | { type: "judge"; rubric: string };

export interface Task {
  /** Names the task by its content, so that it is the same task in every file and run. */
  key: string;
  id: string;
  question: string;
  context?: string;
  target?: string;
  /** A task without one is unlabelled: it can teach, but has no score. */
  scorer?: Scorer;
}

export interface TaskSets {
  train: Task[];
  dev: Task[];
  test: Task[];
}
