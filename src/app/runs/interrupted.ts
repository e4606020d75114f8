// A run that is killed records no end, so what it did is read from its journal.
import { readJournal } from "../../store/journal";
import type { RunRecord } from "../../store/ledger-state";
import type { Project } from "../project/project";
import { lacksEnd } from "./past-runs";
import { Progress, type RunFigures } from "./progress";

async function figuresFromJournal(root: string, { started }: RunRecord): Promise<RunFigures> {
  const progress = new Progress(started.kind, started.models);
  for await (const entry of readJournal(root, started.id)) if (entry.type !== "prompt") progress.note(entry);
  return progress.figures(false);
}

/** Gives each interrupted run the end that it lacks, so that every list shows its calls. */
export async function recordInterruptions(project: Project): Promise<void> {
  for (const run of [...(await project.ledger.read()).runs.values()].filter(lacksEnd)) {
    const { id } = run.started;
    const figures = await figuresFromJournal(project.root, run);
    await project.transact(async ({ ledger, append }) => {
      // Another process may have recorded its end, or resumed it.
      if (ledger.runs.get(id) !== run || !lacksEnd(run)) return;
      const at = new Date().toISOString();
      await append([{ type: "run-ended", id, outcome: "stopped", wasInterrupted: true, ...figures, at }]);
    });
  }
}
