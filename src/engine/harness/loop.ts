// The AHE loop.
import type { RunContext } from "../calls/context";
import { CallFailed, keepCallFailure, ModelUnavailable } from "../../base/errors";
import { basisOfTasks } from "../scoring/attempt";
import { announce, publish } from "../scoring/measure";
import { onSameTasks, type Results, type Score } from "../scoring/scores";
import type { Task } from "../scoring/task";
import { attribute, survives } from "./attribution";
import { type Files } from "./components";
import { filesWith, isCode, type Bounds, type Edit, type Manifest } from "./edits";
import { evolverPrompt } from "./evolver";
import { screen, type EditResult } from "./screening";
import { measureEdits, overviewOf, reportsOn, tracesOf, type Measurement } from "./trials";

export interface HarnessRun {
  tasks: Task[];
  /** They only check the result. */
  heldOut: Task[];
  bounds: Bounds;
  /** Looks at the disk, so that `bounds.forbids` can speak for these paths. */
  inspect(paths: string[]): Promise<void>;
  /** Shows model-written code to the user. */
  approve(edits: Edit[]): Promise<boolean>;
  /** To a repository of the run's own. */
  commit(message: string, files: Files): Promise<void>;
}

export async function evolveHarness(
  run: RunContext,
  harness: HarnessRun,
): Promise<{ outcomes: EditResult[]; scores: Record<string, Score> }> {
  const { tasks, heldOut, bounds } = harness;
  const { iterations, rollouts } = run.settings;
  run.emit({
    type: "planned",
    steps: iterations,
    work: rollouts * ((iterations + 1) * tasks.length + 2 * heldOut.length),
  });
  await announce(run, "dev", tasks);
  const measure = measureEdits(run, "dev", bounds);
  const basis = basisOfTasks(run, tasks);
  const outcomes: EditResult[] = [];
  function record(outcome: EditResult): void {
    outcomes.push(outcome);
    run.emit({ type: "edit", edit: outcome });
  }

  await harness.commit("Start", bounds.original);
  const baseline = await measure([], tasks);
  publish(run, "dev", 0, tasks, resultsOn(tasks, baseline));
  let current = { edits: [] as Edit[], measured: baseline, iteration: 0 };
  let best = current;

  run.emit({ type: "phase", phase: "learning" });
  for (let iteration = 1; iteration <= iterations && current.measured.failures.size > 0; iteration++) {
    const proposed = await run.remember(
      `edits/${iteration}`,
      () => evolve(run, bounds, current.edits, current.measured, outcomes, { iteration, basis }),
      basis,
    );
    const edits = await admit(run, harness, proposed, record);
    for (const [index, edit] of edits.entries()) {
      await harness.commit(
        `${edit.id}: ${edit.component}\n\n${JSON.stringify({ ...edit, content: undefined }, null, 2)}`,
        filesWith([...current.edits, ...edits.slice(0, index + 1)], bounds),
      );
    }

    const earlier = current.edits;
    const ratesWith = async (some: Edit[], on: Task[], again?: boolean): Promise<Measurement["rates"]> =>
      (await measure([...earlier, ...some], on, again)).rates;
    const grades = await attribute({
      edits,
      before: current.measured.rates,
      after: await ratesWith(edits, tasks),
      measure: ratesWith,
    });
    let standing = edits;
    for (const edit of edits) {
      const grade = grades.get(edit)!;
      record({ ...edit, ...grade, kept: false });
      if (survives(grade.verdict)) continue;
      standing = standing.filter((other) => other !== edit);
      await harness.commit(`Revert ${edit.id}: ${grade.verdict}`, filesWith([...earlier, ...standing], bounds));
    }

    current = {
      edits: [...earlier, ...standing],
      measured: await measure([...earlier, ...standing], tasks),
      iteration,
    };
    publish(run, "dev", iteration, tasks, resultsOn(tasks, current.measured));
    run.emit({ type: "step", step: iteration });
    const [was, is] = compared(tasks, best.measured, current.measured);
    if (was.value !== null && is.value !== null && is.value > was.value + 1e-9) best = current;
  }

  run.emit({ type: "best", step: best.iteration });
  const [devBefore, devBest] = compared(tasks, baseline, best.measured);
  for (const outcome of outcomes) outcome.kept = best.edits.some(({ id }) => id === outcome.id);
  if (heldOut.length === 0) return { outcomes, scores: { devBefore, devBest } };

  run.emit({ type: "phase", phase: "testing" });
  await announce(run, "test", heldOut);
  const measureHeldOut = measureEdits(run, "test", bounds);
  const sides = await Promise.all([measureHeldOut([], heldOut), measureHeldOut(best.edits, heldOut)]);
  sides.forEach((side, step) => publish(run, "test", step, heldOut, resultsOn(heldOut, side)));
  const [testBefore, testAfter] = compared(heldOut, ...sides);
  return { outcomes, scores: { devBefore, devBest, testBefore, testAfter } };
}

const resultsOn = (tasks: Task[], { rates }: Measurement): Results => tasks.map((task) => rates.get(task));

const compared = (tasks: Task[], a: Measurement, b: Measurement): [Score, Score] =>
  onSameTasks(resultsOn(tasks, a), resultsOn(tasks, b));

function describeOutcome({ id, component, verdict, reason, fixed = [], broke = [], rationale }: EditResult): string {
  const result =
    reason ?? `fixed [${fixed.join(", ")}], broke [${broke.join(", ")}], ${survives(verdict) ? "kept" : "reverted"}`;
  return `${id} ${component}: ${verdict}; ${result}. Its aim: ${rationale}`;
}

/** Distils the evidence and asks for edits. Their manifests are journalled before any is applied. */
async function evolve(
  run: RunContext,
  bounds: Bounds,
  edits: Edit[],
  measured: Measurement,
  outcomes: EditResult[],
  { iteration, basis }: { iteration: number; basis: string },
): Promise<Edit[]> {
  const { editBudget, maxEvidenceChars: maxChars } = run.settings;
  const evidence = {
    overview: overviewOf(measured),
    reports: await reportsOn(run, iteration, measured),
    earlier_edits: outcomes.map(describeOutcome).join("\n"),
  };
  async function ask(key: string, traces?: string): Promise<{ read: string[]; edits: Manifest[] }> {
    const prompt = evolverPrompt({
      layout: bounds,
      files: filesWith(edits, bounds),
      evidence: { ...evidence, traces },
      editBudget,
      maxChars,
    });
    const reply = await run.ask(`curator/${iteration}/${key}`, { ...prompt, basis }, 1).catch(keepCallFailure);
    if (reply instanceof CallFailed) throw new ModelUnavailable(`The evolver's call failed. ${reply.message}`);
    return reply;
  }
  const first = await ask("edits");
  const reply =
    first.edits.length === 0 && first.read.length > 0
      ? await ask("with-traces", tracesOf(measured, first.read) || "None of those failed.")
      : first;
  return reply.edits.map((manifest, index) => ({
    ...manifest,
    id: `edit-${iteration}.${index + 1}`,
    at: new Date().toISOString(),
  }));
}

async function admit(
  run: RunContext,
  harness: HarnessRun,
  edits: Edit[],
  record: (outcome: EditResult) => void,
): Promise<Edit[]> {
  await harness.inspect(edits.map(({ component }) => component));
  const { allowed, refused } = screen(edits, harness.bounds, run.settings.editBudget);
  refused.forEach(record);
  const code = allowed.filter((edit) => isCode(edit, harness.bounds));
  // Asked again on a resume, since a journal can come from a clone.
  if (code.length === 0 || (await harness.approve(code))) return allowed;
  for (const edit of code)
    record({ ...edit, verdict: "REFUSED", reason: "The user did not approve running this code.", kept: false });
  return allowed.filter((edit) => !code.includes(edit));
}
