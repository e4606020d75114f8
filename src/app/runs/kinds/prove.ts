// ACE: Prove Bullet. `source.subject` is a bullet's or a proposal's id or key, or "playbook"; the rest names the tasks.
import { UserError } from "../../../base/errors";
import type { Task } from "../../../engine/scoring/task";
import { applyChange } from "../../../playbook/edit";
import { estimateTokens } from "../../../playbook/measure";
import { ownText } from "../../../playbook/parse";
import { prove } from "../../../engine/scoring/prove";
import { MIN_TASKS } from "../../../engine/scoring/statistics";
import { compact, grouped, plural } from "../../../protocol/format";
import { describeProof } from "../../../protocol/rule-wording";
import { fileToScore } from "../../../tasks/sources";
import { findBullet } from "../../rules/actions";
import { keysInFile, sourcesBehind, withMerged } from "../../rules/lineage";
import type { Plan, RunRequest } from "../plan";
import type { Project } from "../../project/project";
import { savingCounts, type ProjectState } from "../../project/state";
import { loadTasks, scorable } from "./tasks";
import { PLAYBOOK, playbookSubject, textSubject } from "../../rules/verdicts";
import { withCopies } from "../sandboxes";

interface ProofTarget {
  id: string;
  /** The rule's. */
  key?: string;
  /** Changes when its text does. */
  text: string;
  without: string;
  with: string;
  /** The keys of the proposals that it came from. */
  origins: string[];
}

function subjectOf(state: ProjectState, name: string): ProofTarget {
  const { playbook, pending, rules } = state;
  const recount = savingCounts(state);
  const asItIs = applyChange(playbook, { recount });
  if (name === PLAYBOOK) {
    if (playbook.bullets.length === 0) throw new UserError("The playbook has no bullets yet.");
    return {
      id: PLAYBOOK,
      text: playbookSubject(playbook),
      without: ownText(playbook),
      with: asItIs,
      origins: keysInFile(state),
    };
  }
  const proposal = pending.find(
    ({ key, id }) => key === name || (id === name && !playbook.bullets.some((bullet) => bullet.id === name)),
  );
  if (proposal)
    return {
      id: proposal.id,
      key: proposal.key,
      text: textSubject(proposal),
      without: asItIs,
      with: applyChange(playbook, { recount, add: [proposal] }),
      origins: [proposal.key],
    };

  const bullet = findBullet(state, name);
  const origins = withMerged(state, rules.keyOf(bullet));
  return {
    id: bullet.id,
    key: rules.keyOf(bullet),
    text: textSubject(bullet),
    without: applyChange(playbook, { recount, remove: [bullet] }),
    with: asItIs,
    origins: [...origins],
  };
}

export async function planProof(project: Project, request: RunRequest): Promise<Plan> {
  const { source, settings, agent } = request;
  const state = await project.readState();
  const subject = subjectOf(state, source.subject ?? PLAYBOOK);
  const path = fileToScore(source);
  const loaded = new Map<string, Task>(scorable(await loadTasks(project, path), path).map((task) => [task.key, task]));
  const learnedFrom = sourcesBehind(state, subject.origins);
  const tasks = [...loaded.values()].filter(({ key }) => !learnedFrom.has(key));
  const name = subject.id === PLAYBOOK ? "the playbook" : subject.id;
  const notes =
    tasks.length < loaded.size
      ? [`Left out, since ${name} was learned from them: ${plural(loaded.size - tasks.length, "task")}.`]
      : [];

  if (tasks.length < MIN_TASKS) {
    const summary = `${plural(tasks.length, "task")} cannot give a verdict, whatever the results: that takes at least ${MIN_TASKS}. Nothing was run.`;
    const facts = {
      verdict: "inconclusive",
      effect: 0,
      interval: [-1, 1],
      tasks: tasks.length,
      fixed: [],
      broken: [],
      extraTokens: 0,
    };
    return {
      ...request,
      roles: [],
      calls: 0,
      summary,
      notes,
      perform: () => Promise.resolve({ message: summary, facts }),
    };
  }
  const calls = 2 * settings.repeats * tasks.length;
  const inputTokens =
    settings.repeats *
    tasks.reduce(
      (sum, { question, context = "" }) => sum + 2 * estimateTokens(question + context),
      tasks.length * estimateTokens(subject.with + subject.without),
    );
  const cost = !agent
    ? `About ${compact(inputTokens)} input tokens.`
    : `${plural(calls, "agent run")}${agent.agent === "claude" ? `, at most $${grouped(Math.ceil(calls * settings.agentMaxCost))}` : ""}.`;
  const plan: Plan = {
    ...request,
    roles: ["generator"],
    calls: calls + 2 * settings.repeats * tasks.filter(({ scorer }) => scorer?.type === "judge").length,
    summary: `Run ${plural(tasks.length, "task")} with and without ${name}, ${plural(settings.repeats, "time")} each. ${cost}`,
    notes,
    async perform(run, { id }) {
      const proof = await prove(run, tasks, subject);
      await project.transact(({ append }) =>
        append([
          {
            type: "proved",
            ...proof,
            id: subject.id,
            key: subject.key,
            text: subject.text,
            run: id,
            at: new Date().toISOString(),
          },
        ]),
      );
      return { message: `${name.replace(/^the/, "The")}: ${describeProof(proof)}`, facts: proof };
    },
  };
  return withCopies(project, plan, tasks);
}
