// The language models that VS Code itself offers, such as Copilot's.
import * as vscode from "vscode";
import { CallFailed, messageOf, ModelUnavailable, RATE_LIMITED } from "../../base/errors";
import type { Model, Role } from "../../engine/ports";
import { estimateTokens } from "../../playbook/measure";

const JUSTIFICATION = "ACE Playbook uses it to learn rules for your instruction file.";

const PROMPT_REFUSED = /off_topic|Responsible AI/;

export const languageModelName = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

export async function createLanguageModel(names: Record<Role, string>): Promise<Model> {
  const available = await vscode.lm.selectChatModels();
  return {
    async complete({ role, system, user }, signal) {
      const model = available.find((model) => languageModelName(model) === names[role]);
      if (!model)
        throw new ModelUnavailable(
          `VS Code does not offer ${names[role]} now. Sign in to its provider, or run ACE: Choose Model.`,
        );
      // This API has no system role.
      const prompt = `${system}\n\n${user}`;
      const cancellation = new vscode.CancellationTokenSource();
      const cancel = (): void => cancellation.cancel();
      signal.addEventListener("abort", cancel);
      try {
        if (
          estimateTokens(prompt) > model.maxInputTokens / 2 &&
          (await model.countTokens(prompt)) > model.maxInputTokens
        ) {
          throw new CallFailed(
            `The prompt is longer than the ${model.maxInputTokens} tokens that ${model.name} reads.`,
            { permanent: true, tooLong: true, contextTokens: model.maxInputTokens },
          );
        }
        const response = await model.sendRequest(
          [vscode.LanguageModelChatMessage.User(prompt)],
          { justification: JUSTIFICATION },
          cancellation.token,
        );
        let text = "";
        for await (const part of response.text) text += part;
        signal.throwIfAborted();
        return { text };
      } catch (error) {
        throw classify(error, model.name);
      } finally {
        signal.removeEventListener("abort", cancel);
        cancellation.dispose();
      }
    },
  };
}

function classify(error: unknown, name: string): Error {
  if (error instanceof CallFailed) return error;
  // Copilot marks these two only by name.
  const kind = error instanceof Error ? error.name : "";
  if (kind === "ChatQuotaExceeded") return new ModelUnavailable(`${name} has no quota left: ${messageOf(error)}`);
  if (kind === "ChatRateLimited") return new CallFailed(`${name} is rate-limited: ${messageOf(error)}`, RATE_LIMITED);
  const reasons: Partial<Record<string, string>> = {
    NoPermissions: `ACE Playbook is not allowed to use ${name}. Allow it under Accounts, Manage Language Model Access.`,
    Blocked: `${name} is blocked, perhaps by a quota: ${messageOf(error)}`,
    NotFound: `${name} is no longer offered. Run ACE: Choose Model.`,
  };
  const reason = error instanceof vscode.LanguageModelError ? reasons[error.code] : undefined;
  if (reason) return new ModelUnavailable(reason);
  const message = messageOf(error);
  const tooLong = message.includes("exceeds token limit");
  return new CallFailed(`${name} failed: ${message}`, { tooLong, permanent: tooLong || PROMPT_REFUSED.test(message) });
}
