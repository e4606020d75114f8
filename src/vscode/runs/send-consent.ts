// The question before private text is sent. It stays in the sidebar until it is answered, so the preview can be read.
import { basename } from "node:path";
import type { Plan } from "../../app/runs/plan";
import { planRun } from "../../app/runs/planner";
import type { Project } from "../../app/project/project";
import { leaveOut, type Source } from "../../app/runs/conversations/find";
import { plural } from "../../protocol/format";
import type { Question } from "../../protocol/messages";
import { shortPath } from "../workspace/paths";
import type { Services } from "../commands/services";
import { showText } from "../editor/text-viewer";

const REDACTION = "What looks like a secret is removed first.";

/** One consent covers one kind of text, or one source of conversations, for one destination. */
function consentKeys({ kind, sources }: Plan, destination: string): string[] {
  const included = sources?.filter(({ isLeftOut }) => !isLeftOut);
  return (included?.map(({ agent, folder }) => `${agent} ${folder}`) ?? [kind]).map(
    (what) => `consent ${what} ${destination}`,
  );
}

function questionFor({ kind, source, sources }: Plan, destination: string): Question {
  if (!sources) {
    const what = kind === "teach" ? "your note and instruction file" : "this rule and your harness files";
    return {
      title: `Send ${what} to ${destination}?`,
      detail: `${REDACTION} You are asked once for this workspace.`,
      options: [],
    };
  }
  const optionOf = ({ agent, folder, conversations, isLeftOut }: Source): Question["options"][number] => ({
    label: `${agent}, ${plural(conversations, "conversation")}`,
    description: shortPath(folder),
    isChecked: !isLeftOut,
  });
  return source.log === undefined
    ? {
        title: `Send your conversations to ${destination}?`,
        detail: `That is all that you typed in them, the instruction files of this workspace, and some of the agent's words, commands and errors. ${REDACTION}`,
        options: sources.map(optionOf),
      }
    : {
        title: `Send ${basename(source.log)} to ${destination}?`,
        detail: `That is all that your customers wrote, your feedback and instruction files, and some replies, tool calls and errors. Emails, phone numbers and secrets are removed first. Names and addresses are not.`,
        options: sources.map(optionOf),
      };
}

/** Gives the plan that the user agreed to, which lacks the sources that they left out. */
export async function consentToSend(
  { questions, memory }: Services,
  project: Project,
  first: Plan,
  destination: string,
): Promise<Plan | undefined> {
  if (!first.preview || consentKeys(first, destination).every((key) => memory.get(key))) return first;
  return questions.hold(async (ask) => {
    for (let plan = first; ;) {
      const { choice, checked } = await ask(questionFor(plan, destination));
      if (choice === "cancel") return undefined;
      const shown = plan.sources?.map((source, index) => ({ ...source, isLeftOut: !checked[index] }));
      if (shown) {
        await leaveOut(project.root, shown);
        plan = await planRun(project, plan);
      }
      if (choice === "preview") await showText("Preview", plan.preview?.() ?? plan.summary);
      const agreed = consentKeys({ ...plan, sources: shown }, destination);
      // A source that turned up while the question was open has not been seen yet.
      if (choice === "preview" || consentKeys(plan, destination).some((key) => !agreed.includes(key))) continue;
      for (const key of agreed) await memory.update(key, true);
      return plan;
    }
  });
}
