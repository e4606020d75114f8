// ACE: Evolve Harness, and Promote.
import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { clearPath, putFile } from "../agents/copies";
import { plainGit } from "../agents/templates";
import { admit } from "../engine/admission";
import { CallFailed, keepCallFailure, ModelUnavailable, UserError } from "../engine/errors";
import { bulletKey } from "../engine/keys";
import { shuffled } from "../engine/schedule";
import { componentOf, PLAYBOOK_PATH } from "../harness/components";
import type { Edit } from "../harness/edits";
import { evolverPrompt } from "../harness/evolver";
import { evolveHarness, screen, type HarnessRun, type Outcome } from "../harness/loop";
import { commandsIn, isShared, ourPartOf } from "../harness/shared-files";
import { assertWritable } from "../playbook/edit";
import { redactSecrets } from "../playbook/secrets";
import { plural } from "../protocol/format";
import { keepNewestBeside, prepareToWrite, stateFolder } from "../store/state-folder";
import { boundsOf } from "./harness-files";
import { toProposals } from "./harness-review";
import type { Plan, RunRequest } from "./plan";
import type { Project } from "./project";
import { ignoredRules } from "./sightings";
import { loadTasks, scorable } from "./task-plan";
import { withCopies, workshopOptions } from "./workshops";

const MIN_TASKS_TO_HOLD_OUT = 40;
const HELD_OUT_SHARE = 0.25;
const REPOSITORIES_KEPT = 20;

/** Made afresh on a resume, which replays every edit. */
async function privateRepository(root: string, runId: string): Promise<HarnessRun["commit"]> {
  const folder = join(stateFolder(root), "harness", runId);
  await prepareToWrite(root, folder);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  await keepNewestBeside(join(dirname(folder), runId), REPOSITORIES_KEPT);
  // Bare, or the editor would show it as one of the workspace's repositories.
  await plainGit(folder, "init", "--quiet", "--bare", "--template=");
  const tree = join(folder, "files");
  await mkdir(tree);
  const inTree = (...args: string[]): Promise<string> => plainGit(tree, "--git-dir=..", "--work-tree=.", ...args);
  const written = new Set<string>();
  return async (message, files) => {
    for (const path of Object.keys(files)) written.add(path);
    for (const path of written) {
      const text = files[path];
      await (text === undefined
        ? clearPath(tree, path)
        : putFile(tree, path, redactSecrets(isShared(path) ? ourPartOf(path, text) : text)));
    }
    await inTree("add", "--all", "--force");
    await inTree("commit", "--quiet", "--allow-empty", "--message", redactSecrets(message));
  };
}

function tally(outcomes: Outcome[]): string {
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
  const twin = all.find((task, index) => all.findIndex(({ id }) => id === task.id) !== index);
  if (twin) throw new UserError(`Two tasks have the id "${twin.id}". A harness run needs them to differ.`);
  if (!agent)
    throw new UserError(
      "A harness only takes effect in an agent. Choose Claude Code, Codex or a command as the Generator.",
    );
  if (project.file.name.startsWith("../")) throw new UserError("The instruction file must be inside the workspace.");
  assertWritable((await project.snapshot()).playbook);

  const heldOut =
    all.length < MIN_TASKS_TO_HOLD_OUT
      ? []
      : shuffled(all, settings.seed, ({ key }) => key).slice(0, Math.floor(all.length * HELD_OUT_SHARE));
  const tasks = all.filter((task) => !heldOut.includes(task));
  const { hidden } = await workshopOptions(project, request);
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
      async perform(run, { id, desk, approveCode }) {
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
        await desk.submit(randomUUID(), (candidate, nextNumber) =>
          admit([bullets], candidate, { ...project.limits(settings.tokenBudget), nextNumber, editBudget: Infinity }),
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

/** `source.line` is where the ignored rule starts. */
export async function planPromotion(project: Project, request: RunRequest): Promise<Plan> {
  const review = await project.snapshot();
  const line = Number(request.source.line);
  const rule = ignoredRules(review).find((rule) => rule.line === line);
  const bullet = review.playbook.bullets.find((bullet) => bullet.line === line);
  const content = (rule ?? bullet)?.content;
  if (content === undefined) throw new UserError(`Line ${line + 1} is not a bullet, or a rule that was ignored.`);
  const { bounds, inspect } = await boundsOf(project, [], []);
  const { editBudget, maxEvidenceChars: maxChars } = request.settings;
  const evidence = {
    task: "The agent keeps ignoring the rule below. Replace it with middleware that enforces it or, if no code can tell when it is broken, with a skill. There are no tasks to predict.",
    rule: content,
    corrections: rule?.quotes.map(({ text }) => text).join("\n"),
  };
  const prompt = evolverPrompt({ layout: bounds, files: bounds.original, evidence, editBudget, maxChars });
  return {
    ...request,
    roles: ["curator"],
    calls: 1,
    summary: "Propose a hook or a skill in place of this rule.",
    notes: [],
    preview: `${prompt.system}\n\n${prompt.user}`,
    async perform(run, { id }) {
      run.emit({ type: "phase", phase: "curating" });
      const reply = await run.ask("curator/0/promote", prompt, 0).catch(keepCallFailure);
      if (reply instanceof CallFailed) throw new ModelUnavailable(reply.message);
      const edits = reply.edits.map((manifest, index): Edit => ({
        ...manifest,
        id: `edit-${index + 1}`,
        at: new Date().toISOString(),
      }));
      await inspect(edits.map(({ component }) => component));
      const { allowed, refused } = screen(edits, bounds, editBudget);
      const wanted = allowed.filter(({ component }) =>
        ["Middleware", "Skills"].includes(componentOf(component, bounds)!),
      );
      // Half of a hook is of no use.
      if (refused[0] || wanted.length === 0)
        return { message: `Nothing was proposed. ${refused[0]?.reason ?? "The model wrote no hook or skill."}` };
      const parts = toProposals(wanted, bounds.original, bounds);
      const whole = {
        key: parts[0]!.key,
        edits: wanted,
        originals: Object.assign({}, ...parts.map(({ originals }) => originals)) as Record<string, string>,
      };
      await project.transact(({ append }) =>
        append([
          { type: "harness-proposed", ...whole, replaces: bullet && bulletKey(bullet), inAcceptAll: false, run: id },
        ]),
      );
      return {};
    },
  };
}
