// ACE: Create Tasks from Git History. `source.command` is the test command, and `source.setup` installs what it needs.
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { withSandbox } from "../../../sandbox/sandbox";
import type { RunContext } from "../../../engine/calls/context";
import { CallFailed, keepCallFailure, UserError } from "../../../base/errors";
import { taskWriterPrompt } from "../../../engine/roles/task-writer";
import type { Task } from "../../../engine/scoring/task";
import { grouped, plural } from "../../../protocol/format";
import { exists } from "../../../git/files";
import { changesWithTests, describeChange, type Commit } from "../../../git/history";
import { assertNoLinks } from "../../../store/state-folder";
import type { Plan, RunRequest } from "../plan";
import { MINED_TASKS } from "../../../tasks/sources";
import type { Project } from "../../project/project";
import { sandboxOptions } from "../sandboxes";

const HEADER =
  "# Made from git history, and worded by a model. Read each question: it must be enough to pass the tests,\n# and must not give the fix away.\n";
/** Commits tried for each task wanted, so that a wrong test command does not go through the whole history. */
const TRIES_PER_TASK = 4;

const idOf = (commit: string): string => `commit-${commit.slice(0, 8)}`;

function taskOf(
  { commit, parent, tests, runnable }: Commit,
  command: string,
  setup?: string,
): Task & { scorer: { type: "check" } } {
  // Otherwise an agent could pass by changing the test script.
  const manifest = /^(?:npm|pnpm|yarn|bun) /.test(command) ? ["package.json"] : [];
  const scorer = { type: "check", command: command.replaceAll("{files}", runnable.join(" ")) } as const;
  return {
    key: commit,
    id: idOf(commit),
    question: "",
    scorer,
    setup,
    base: parent,
    protect: [...tests, ...manifest],
    protectFrom: commit,
  };
}

/** Throws if there is none, so that a front end can ask before it wants a test command. */
export async function commitsToMine({ root }: Project): Promise<Commit[]> {
  const mined = await readFile(join(root, MINED_TASKS), "utf8").catch(() => "");
  const found = (await changesWithTests(root)).filter(({ commit }) => !mined.includes(idOf(commit)));
  if (found.length === 0)
    throw new UserError(`No ${mined ? "other " : ""}recent commit changed both source and tests.`);
  return found;
}

export async function planMining(project: Project, request: RunRequest): Promise<Plan> {
  const { command, setup } = request.source;
  const { maxTasks, concurrency, maxEvidenceChars } = request.settings;
  if (!command?.trim()) throw new UserError("Give the command that runs the tests.");
  const path = join(project.root, MINED_TASKS);
  await assertNoLinks(project.root, path);
  const changes = (await commitsToMine(project)).slice(0, maxTasks * TRIES_PER_TASK);
  const options = await sandboxOptions(project, { ...request, source: {} });

  /** Gives why the commit is no task, or null if it is one. */
  function verify({ signal }: RunContext, task: Task): Promise<string | null> {
    return withSandbox(options, async ({ check }) => {
      for (let round = 0; round < 2; round++) {
        const after = await check({ ...task, base: task.protectFrom }, "", signal);
        if (!after.passed) return `The tests fail on ${task.id} itself: ${after.output.slice(-300)}`;
        if ((await check(task, "", signal)).passed) return `The tests of ${task.id} pass without its change.`;
      }
      return null;
    }).catch((error: unknown) => keepCallFailure(error).message);
  }

  async function mine(run: RunContext, change: Commit): Promise<{ row?: object; reason?: string }> {
    const task = taskOf(change, command!, setup);
    const reason = await run.remember(`verified/${change.commit}`, () => verify(run, task));
    if (reason) return { reason };
    const question = await run
      .ask(
        `curator/0/${change.commit}`,
        taskWriterPrompt(await describeChange(project.root, change), maxEvidenceChars),
        0,
      )
      .catch(keepCallFailure);
    if (question instanceof CallFailed) return { reason: question.message };
    return {
      row: {
        id: task.id,
        question,
        base: task.base,
        setup,
        check: task.scorer.command,
        protect: task.protect,
        protect_from: task.protectFrom,
      },
    };
  }

  return {
    ...request,
    roles: ["curator"],
    calls: Math.min(maxTasks, changes.length),
    summary: `Try up to ${plural(changes.length, "commit")} that changed source and tests, and keep up to ${plural(maxTasks, "task")}.`,
    notes: [
      "Each commit's tests run up to four times, in copies. The model sees its message and its changes to tests.",
    ],
    commands: [setup, command].filter((text) => text !== undefined),
    async perform(run) {
      run.emit({ type: "planned", steps: 0, work: Math.min(maxTasks, changes.length) });
      const width = Math.min(concurrency, availableParallelism());
      let [tried, kept, lastReason] = [0, 0, ""];
      while (tried < changes.length && kept < maxTasks) {
        const batch = changes.slice(tried, tried + Math.min(width, maxTasks - kept));
        tried += batch.length;
        // Settled, so that no copy is still in use when a failure ends the run.
        for (const result of await Promise.allSettled(batch.map((change) => mine(run, change)))) {
          if (result.status === "rejected") throw result.reason;
          lastReason = result.value.reason ?? lastReason;
          if (!result.value.row) continue;
          await mkdir(dirname(path), { recursive: true });
          await appendFile(
            path,
            `${(await exists(path)) ? "" : HEADER}\n${stringify([result.value.row], { lineWidth: 120 })}`,
          );
          kept++;
          run.emit({ type: "progress", work: 1 });
        }
      }
      if (kept === 0) throw new UserError(`None of ${plural(tried, "commit")} made a task. ${lastReason}`);
      return {
        message: `Wrote ${plural(kept, "task")} to ${MINED_TASKS}, from ${grouped(tried)} commits tried.`,
        facts: { tasks: kept, tried, file: MINED_TASKS },
      };
    },
  };
}
