// The one way in which a run starts or resumes, for both front ends.
import type { Project } from "../project/project";
import { consentToCommands, consentToSend } from "./consent";
import type { FrontEnd } from "./front-end";
import { NO_MODEL } from "./models";
import type { Plan, RunRequest } from "./plan";
import { planRun, planWithinBudget } from "./planner";
import { executeRun, type RunEnd } from "./run";
import { RUN_KINDS } from "./run-kinds";

/** Nothing is sent or run before the user has agreed to it. Gives undefined if they do not go on. */
export async function startRun(request: RunRequest, frontEnd: FrontEnd): Promise<RunEnd | undefined> {
  const reviewed = await planAndReview(request, frontEnd);
  if (!reviewed) return undefined;
  const { project } = reviewed;
  const { roles } = reviewed.plan;
  const connection = roles.length > 0 ? await frontEnd.connect(roles) : NO_MODEL;
  if (!connection) return undefined;
  const plan = await consentToSend(project, reviewed.plan, connection.destination, frontEnd);
  if (!plan || !(await consentToCommands(plan, frontEnd))) return undefined;
  const { questions } = frontEnd;
  return frontEnd.supervise((controls) =>
    executeRun(project, plan, {
      ...connection,
      ...controls,
      confirmPerfectDev: () => questions.perfectDev(),
      approveCode: (edits) => questions.runCode(edits),
    }),
  );
}

async function planAndReview(
  request: RunRequest,
  frontEnd: FrontEnd,
): Promise<{ project: Project; plan: Plan } | undefined> {
  function planInView(project: Project): Promise<Plan> {
    const planning = planRun(project, request);
    frontEnd.whilePlanning?.(planning);
    return planning;
  }
  for (;;) {
    request.agent = RUN_KINDS[request.kind].generator && frontEnd.agent();
    const project = await frontEnd.projectFor(request);
    const plan = await planWithinBudget(project, request, frontEnd.questions, planInView);
    if (!plan) return undefined;
    const verdict = await frontEnd.review(plan, request, project);
    if (verdict === "cancel") return undefined;
    // The file may have been made or replaced while the plan was in view.
    if (verdict === "start") return { project: await frontEnd.projectFor(request), plan };
  }
}
