import * as z from "zod/mini";
import type { Prompt } from "../calls/caller";
import type { Checked, Usage } from "../ports";
import { withRecent } from "../../base/recent";
import type { Task } from "../scoring/task";
import { blocks } from "./blocks";
import { bulletId, looseList, looseText, readReply, schemaOf } from "./reply";

export interface Attempt {
  trace: string;
  /** Left out for an agent, which does not say. */
  bulletIds?: string[];
  answer: string;
  check?: Checked;
  tokens?: number;
}

// The file under test comes first and is not paraphrased, so that it is measured as it will be used.
const REPLY_FORMAT = `---
The instructions above may hold a playbook: lines that start with an id in square brackets. Follow those that bear on the task. Where two disagree, trust the one whose helpful count is further above its harmful count.

Reply with one JSON object:
- "reasoning": your working, step by step, with the figures put in.
- "bullet_ids": the ids of the playbook lines that you relied on, or [].
- "final_answer": the answer alone, in the form that the task asks for.`;

const systemOf = withRecent(4, (instructions) => `${instructions.replace(/^\uFEFF/, "").trimEnd()}\n\n${REPLY_FORMAT}`);

const Reply = z.object({
  reasoning: looseText,
  bullet_ids: looseList(bulletId),
  final_answer: looseText.check(z.refine((answer) => answer.trim() !== "")),
});

export const tokensOf = (usage?: Usage): number | undefined => usage && usage.inputTokens + usage.outputTokens;

export const taskText = (task: Task, advice?: string): string =>
  [blocks({ review_of_your_last_attempt: advice, context: task.context }), task.question].filter(Boolean).join("\n\n");

export function generatorPrompt(instructions: string, task: Task, advice?: string): Prompt<Attempt> {
  return {
    role: "generator",
    system: systemOf(instructions),
    user: taskText(task, advice),
    schema: schemaOf(Reply),
    read(text, usage) {
      const reply = readReply(text, "final_answer", Reply);
      const mentioned = reply.reasoning.match(/\b[a-z]{1,10}-\d{5,9}\b/g) ?? [];
      return {
        trace: reply.reasoning,
        bulletIds: [...new Set([...reply.bullet_ids, ...mentioned])],
        answer: reply.final_answer,
        tokens: tokensOf(usage),
      };
    },
  };
}
