// Grading each edit against what it predicted, and finding the cause of what nobody predicted.
import type { Task } from "../scoring/task";
import type { Edit, EditVerdict } from "./edits";

/** The share of each task's attempts that passed. A task whose attempts all failed to run has none. */
export type Rates = Map<Task, number>;

export interface Trial {
  /** The edits to grade, all made in one iteration. */
  edits: Edit[];
  before: Rates;
  after: Rates;
  /** Runs tasks with only some of those edits. `again` asks for fresh attempts. */
  measure(edits: Edit[], tasks: Task[], again?: boolean): Promise<Rates>;
}

export interface Grade {
  verdict: EditVerdict;
  fixed: string[];
  broke: string[];
}

export const survives = (verdict?: string): boolean => verdict === "EFFECTIVE" || verdict === "PARTIALLY_EFFECTIVE";

const moved = (tasks: Task[], from: Rates, to: Rates, sign: number): Task[] =>
  tasks.filter((task) => (to.get(task)! - from.get(task)!) * sign > 0);

async function findCulprits({ edits, before, after, measure }: Trial): Promise<Map<Edit, Task[]>> {
  const regressed = moved([...before.keys()], before, after, -1);
  const blame = new Map(
    edits.map((edit) => [edit, regressed.filter(({ id }) => edit.predicted_regressions.includes(id))]),
  );
  const undeclared = regressed.filter((task) => ![...blame.values()].flat().includes(task));
  // A flaky task would recover without any edit at all, and so accuse an innocent one.
  const confirmed = moved(undeclared, before, await measure(edits, undeclared, true), -1);

  for (const suspect of edits) {
    const without = await measure(
      edits.filter((edit) => edit !== suspect),
      confirmed,
    );
    blame.get(suspect)!.push(...confirmed.filter((task) => without.get(task)! >= before.get(task)!));
  }
  // Where two edits each break a task, removing one does not mend it.
  const unexplained = confirmed.filter((task) => ![...blame.values()].flat().includes(task));
  for (const suspect of edits)
    blame.get(suspect)!.push(...moved(unexplained, before, await measure([suspect], unexplained), -1));
  return blame;
}

export async function attribute(trial: Trial): Promise<Map<Edit, Grade>> {
  const { edits, before, after, measure } = trial;
  const blame = await findCulprits(trial);
  const claimsOf = (edit: Edit): Task[] =>
    [...before].flatMap(([task, rate]) => (rate < 1 && edit.predicted_task_fixes.includes(task.id) ? task : []));
  const grades = new Map<Edit, Grade>();
  let standing = edits;

  for (const edit of edits.toReversed()) {
    let fixed = moved(claimsOf(edit), before, after, 1);
    // An edit gets no credit for a fix that happens just as well without it.
    const others = standing.filter((other) => other !== edit);
    const shared = fixed.filter((task) => others.some((other) => claimsOf(other).includes(task)));
    const without = await measure(others, shared);
    fixed = fixed.filter((task) => !(without.get(task)! >= after.get(task)!));

    const broke = blame.get(edit)!;
    const ifHarmless =
      fixed.length === 0 ? "INEFFECTIVE" : fixed.length === claimsOf(edit).length ? "EFFECTIVE" : "PARTIALLY_EFFECTIVE";
    const verdict = broke.length === 0 ? ifHarmless : fixed.length > 0 ? "MIXED" : "HARMFUL";
    grades.set(edit, { verdict, fixed: fixed.map(({ id }) => id), broke: broke.map(({ id }) => id) });
    if (verdict === "INEFFECTIVE") standing = others;
  }
  return grades;
}
