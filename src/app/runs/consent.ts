// What the user must agree to before a run starts.
import { digest } from "../../base/digest";
import type { Project } from "../project/project";
import type { FrontEnd } from "./front-end";
import type { Plan } from "./plan";
import { planRun } from "./planner";
import { RUN_KINDS } from "./run-kinds";

/** One consent covers one kind of text, or one source of conversations, for one destination. */
function sendingKeys({ kind, sources }: Plan, destination: string): string[] {
  const included = sources?.filter(({ isLeftOut }) => !isLeftOut);
  return (included?.map(({ agent, folder }) => `${agent} ${folder}`) ?? [kind]).map(
    (what) => `consent ${what} ${destination}`,
  );
}

/** Gives the plan that the user agreed to, which lacks the sources that they left out. */
export async function consentToSend(
  project: Project,
  first: Plan,
  destination: string,
  frontEnd: FrontEnd,
): Promise<Plan | undefined> {
  const { questions, consents } = frontEnd;
  const what = RUN_KINDS[first.kind].sends ?? "text from this workspace";
  if (!first.preview || sendingKeys(first, destination).every((key) => consents?.has("sending", key))) return first;
  for (let plan = first; ;) {
    const answer = await questions.send({ what, destination, sources: plan.sources, log: plan.source.log });
    if (answer.choice === "cancel") return undefined;
    const agreed = sendingKeys({ ...plan, sources: answer.sources ?? plan.sources }, destination);
    if (answer.sources) {
      await (await import("./conversations/find")).leaveOut(project.root, answer.sources);
      plan = await planRun(project, plan);
    }
    if (answer.choice === "preview") await frontEnd.showPreview(plan.preview?.() ?? plan.summary);
    // A source that turned up while the question was open has not been seen yet.
    else if (sendingKeys(plan, destination).every((key) => agreed.includes(key))) {
      await consents?.add("sending", agreed);
      return plan;
    }
  }
}

/** Commands from the workspace are shown before they first run. */
export async function consentToCommands(plan: Plan, { questions, consents }: FrontEnd): Promise<boolean> {
  const { commands = [], kind, resumes } = plan;
  if (RUN_KINDS[kind].hasTypedCommands && !resumes) return true;
  const unseen = commands.filter((command) => !consents?.has("commands", digest(command)));
  if (unseen.length === 0) return true;
  if (!(await questions.runCommands(unseen))) return false;
  await consents?.add(
    "commands",
    unseen.map((command) => digest(command)),
  );
  return true;
}
