// Promote: a hook or a skill in place of a rule that is ignored.
import { CallFailed, keepCallFailure, ModelUnavailable, UserError } from "../../../base/errors";
import { componentOf } from "../../../engine/harness/components";
import type { Edit } from "../../../engine/harness/edits";
import { evolverPrompt } from "../../../engine/harness/evolver";
import { screen } from "../../../engine/harness/screening";
import { toProposals } from "../../../engine/harness/proposals";
import { boundsOf } from "../../harness/files";
import type { Plan, RunRequest } from "../plan";
import type { Project } from "../../project/project";
import { ignoredRules } from "../../rules/violations";

/** `source.line` is where the ignored rule starts. */
export async function planPromotion(project: Project, request: RunRequest): Promise<Plan> {
  const state = await project.readState();
  const line = Number(request.source.line);
  const rule = ignoredRules(state).find((rule) => rule.line === line);
  const bullet = state.playbook.bullets.find((bullet) => bullet.line === line);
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
    preview: () => `${prompt.system}\n\n${prompt.user}`,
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
          {
            type: "harness-proposed",
            ...whole,
            replaces: bullet && state.rules.keyOf(bullet),
            inAcceptAll: false,
            run: id,
          },
        ]),
      );
      return {};
    },
  };
}
