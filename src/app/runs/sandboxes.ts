// What runs on tasks share when they need an agent or a check.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { agentName, profileOf } from "../../agents/clis";
import { withSandbox, type SandboxOptions } from "../../sandbox/sandbox";
import { UserError } from "../../base/errors";
import { isInside } from "../../base/paths";
import type { Role } from "../../engine/ports";
import type { Task } from "../../engine/scoring/task";
import { git } from "../../git/git";
import { nameIn } from "../project/instruction-file";
import { filesOf, findTaskSources } from "../../tasks/sources";
import type { Plan, RunRequest } from "./plan";
import type { Project } from "../project/project";

export async function sandboxOptions(
  project: Project,
  { source, settings, agent }: RunRequest,
): Promise<SandboxOptions> {
  const { root, file } = project;
  const named = filesOf(source).map((path) => resolve(root, path));
  const taskFiles = [...named, ...(await findTaskSources(root)).flatMap(filesOf)].flatMap((path) => [
    path,
    realpathSync(path),
  ]);
  const hidden = [".ace", ...taskFiles.filter((path) => isInside(root, path)).map((path) => nameIn(root, path))];
  const instructions = [...file.aliases, ...(await project.alsoLoaded()).map(({ name }) => name)].filter(
    (name) => !/^(?:~|\.\.\/|\/|\w:)/.test(name),
  );
  return { root, file, hidden, instructions, agent, settings };
}

async function assertCommitsExist({ root }: Project, tasks: Task[]): Promise<void> {
  const names = [...new Set(tasks.flatMap(({ base, protectFrom }) => [base, protectFrom]))].filter(
    (name) => name !== undefined,
  );
  if (names.length === 0) return;
  const answers = (
    await git(root, ["cat-file", "--batch-check"], { input: names.map((name) => `${name}^{commit}\n`).join("") })
  ).split("\n");
  const missing = names.find((_, index) => !/ commit \d+$/.test(answers[index] ?? ""));
  if (missing) throw new UserError(`A task names the commit ${missing}, which this repository does not have.`);
}

/** Gives a plan on these tasks the agent and the checks that it needs, if it needs any. */
export async function withCopies(project: Project, plan: Plan, tasks: Task[]): Promise<Plan> {
  const { agent, settings } = plan;
  const checks = tasks.flatMap(({ scorer }) => (scorer?.type === "check" ? scorer.command : []));
  const isJudged = tasks.some(({ scorer }) => scorer?.type === "judge");
  const roles: Role[] = plan.roles.filter((role) => role !== "generator" || !agent).concat(isJudged ? "judge" : []);
  if (!agent && checks.length === 0) return { ...plan, roles };
  await assertCommitsExist(project, tasks);
  const options = await sandboxOptions(project, plan);
  const native = agent && profileOf(agent)?.mainFile;
  const limits = {
    claude: `, ${settings.agentMaxTurns} turns and $${settings.agentMaxCost}`,
    codex: ` and ${settings.agentMaxTurns} turns`,
    command: "",
  };
  const notes = [
    agent
      ? `Each attempt runs ${agentName(agent)} in a copy, for up to ${settings.agentTimeout} s${limits[agent.agent]}.`
      : "No agent is chosen, so each check gets the model's answer on its standard input.",
    native &&
      !project.file.aliases.some((name) => name.endsWith(native)) &&
      `In each copy, ${project.file.name} is also put in ${native}, which is what this agent reads.`,
  ];
  return {
    ...plan,
    roles,
    notes: [...plan.notes, ...notes.filter((note) => typeof note === "string")],
    commands: [...new Set([...tasks.flatMap(({ setup }) => setup ?? []), ...checks])],
    within: (work) => withSandbox(options, work),
  };
}
