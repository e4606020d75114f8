// ACE: Evolve Harness.
import { randomUUID } from "node:crypto";
import { admit } from "../../../engine/curation/admission";
import { UserError } from "../../../base/errors";
import { shuffled } from "../../../engine/from-tasks/schedule";
import { commandsIn } from "../../../engine/harness/commands";
import { PLAYBOOK_PATH } from "../../../engine/harness/components";
import { evolveHarness } from "../../../engine/harness/loop";
import { toProposals } from "../../../engine/harness/proposals";
import type { EditResult } from "../../../engine/harness/screening";
import { assertWritable } from "../../../playbook/edit";
import { plural } from "../../../protocol/format";
import { boundsOf } from "../../harness/files";
import { privateRepository } from "../../harness/repository";
import type { Plan, RunRequest } from "../plan";
import type { Project } from "../../project/project";
import { loadTasks, scorable } from "./tasks";
import { withCopies, sandboxOptions } from "../sandboxes";

const MIN_TASKS_TO_HOLD_OUT = 40;
const HELD_OUT_SHARE = 0.25;

function tally(outcomes: EditResult[]): string {
  const [kept, refused] = [
    outcomes.filter(({ kept }) => kept).length,
    outcomes.filter(({ verdict }) => verdict === "REFUSED").length,
  ];
  return `${plural(kept, "edit")} kept, ${outcomes.length - kept - refused} reverted, ${refused} refused.`;
}

export async function planHarness(project: Project, request: RunRequest): Promise<Plan> {
  const { source, settings, agent } = request;
  const paths = [source.tasks, source.train, source.dev, source.test].filter((path) => path !== undefined);
  const loaded = (await Promise.all(paths.map(async (path) => scorable(await loadTasks(project, path), path)))).flat();
  // The evolver names tasks by their ids.
  const all = [...new Map(loaded.map((task) => [task.key, task])).values()];
  const byId = new Map(all.map((task) => [task.id, task]));
  const twin = all.find((task) => byId.get(task.id) !== task);
  if (twin) throw new UserError(`Two tasks have the id "${twin.id}". A harness run needs them to differ.`);
  if (!agent)
    throw new UserError(
      "A harness only takes effect in an agent. Choose Claude Code, Codex or a command as the Generator.",
    );
  if (project.file.name.startsWith("../")) throw new UserError("The instruction file must be inside the workspace.");
  assertWritable((await project.readState()).playbook);

  const heldOut =
    all.length < MIN_TASKS_TO_HOLD_OUT
      ? []
      : shuffled(all, settings.seed, ({ key }) => key).slice(0, Math.floor(all.length * HELD_OUT_SHARE));
  const isHeldOut = new Set(heldOut);
  const tasks = all.filter((task) => !isHeldOut.has(task));
  const { hidden } = await sandboxOptions(project, request);
  const commands = all.flatMap(({ scorer, setup = "" }) => [setup, scorer?.type === "check" ? scorer.command : ""]);
  const { bounds, inspect } = await boundsOf(
    project,
    [...hidden, ...all.flatMap(({ protect = [] }) => protect)],
    commands,
  );
  const { iterations, rollouts } = settings;
  const coverage =
    heldOut.length > 0
      ? `${plural(heldOut.length, "task")} are held out to check the result.`
      : `With under ${MIN_TASKS_TO_HOLD_OUT} tasks, all are used and none checks the result.`;

  const plan = await withCopies(
    project,
    {
      ...request,
      roles: ["generator", "reflector", "curator"],
      calls:
        rollouts * ((iterations + 1) * tasks.length + 2 * heldOut.length) +
        iterations * (1 + Math.ceil(tasks.length / 2)),
      summary: `Evolve the harness for up to ${plural(iterations, "iteration")}, running ${plural(tasks.length, "task")} ${rollouts} times in each.`,
      notes: [coverage, "Finding the cause of a regression takes extra attempts."],
      async perform(run, { id, learningStore, approveCode }) {
        const commit = await privateRepository(project.root, id);
        const { outcomes, scores } = await evolveHarness(run, {
          tasks,
          heldOut,
          bounds,
          inspect,
          commit,
          approve: approveCode,
        });
        const kept = outcomes.filter(({ kept }) => kept);
        const isDoubted = (scores.testAfter?.value ?? 0) < (scores.testBefore?.value ?? 0);
        const proposals = toProposals(kept, bounds.original, bounds).map(
          (proposal) => ({ type: "harness-proposed", ...proposal, inAcceptAll: !isDoubted, run: id }) as const,
        );
        await project.transact(({ append }) => append(proposals));
        const bullets = kept
          .filter(({ component }) => component === PLAYBOOK_PATH)
          .map(({ content, failure_pattern_addressed, rationale, verdict, fixed = [] }) => ({
            type: "ADD",
            section: "",
            content,
            evidence: tasks
              .filter((task) => fixed.includes(task.id))
              .map(({ key, id, question }) => ({
                source: key,
                label: id,
                question: question.slice(0, 600),
                outcome: verdict,
                failed: true,
                mistake: failure_pattern_addressed,
                cause: "",
                approach: "",
                insight: rationale,
              })),
          }));
        await learningStore.submit(randomUUID(), (draftPlaybook, nextNumber) =>
          admit([bullets], draftPlaybook, {
            ...project.limits(settings.tokenBudget),
            nextNumber,
            editBudget: Infinity,
          }),
        );
        const message = [
          outcomes.length > 0 ? tally(outcomes) : "No edit was made.",
          isDoubted ? "The held-out score fell, so Accept All leaves them out." : coverage,
        ].join(" ");
        return { scores, message, facts: { edits: outcomes } };
      },
    },
    all,
  );
  // Unlike in other runs, the workspace's own hooks and tool servers run too.
  return { ...plan, commands: [...(plan.commands ?? []), ...commandsIn(bounds.original)] };
}
