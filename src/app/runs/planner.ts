// From a request to a plan.
import { playbookTokens } from "../../playbook/measure";
import type { Project } from "../project/project";
import type { RunQuestions } from "./front-end";
import type { Plan, RunRequest } from "./plan";
import { RUN_KINDS } from "./run-kinds";

/** A raised budget leaves this much room, so that the question does not come back at once. */
const HEADROOM = 1.25;

export const planRun = async (project: Project, request: RunRequest): Promise<Plan> =>
  (await RUN_KINDS[request.kind].planner())(project, request);

/** Where the playbook has no room, it asks how to go on, and notes the answer in `request`. */
export async function planWithinBudget(
  project: Project,
  request: RunRequest,
  questions: Pick<RunQuestions, "overBudget">,
  plan = planRun,
): Promise<Plan | undefined> {
  for (;;) {
    const planned = await plan(project, request);
    if (!planned.overBudget) return planned;
    const tokens = playbookTokens((await project.readState()).playbook);
    const isOverTokens = tokens > project.limits(request.settings.tokenBudget).tokenBudget;
    const largerBudget = isOverTokens ? Math.ceil((tokens * HEADROOM) / 1000) * 1000 : undefined;
    const canOnlyVote = RUN_KINDS[request.kind].learns === true;
    const answer = await questions.overBudget({ problem: planned.overBudget, largerBudget, canOnlyVote });
    if (answer === "cancel") return undefined;
    if (answer === "raise") request.settings.tokenBudget = largerBudget;
    else request.votesOnly = true;
  }
}
