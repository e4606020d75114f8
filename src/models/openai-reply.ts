// Reads a chat completion, in the shapes that servers really send.
import type { ChatCompletion } from "openai/resources/chat/completions";
import { CallFailed, PromptCut } from "../base/errors";
import type { ModelReply, ModelRequest } from "../engine/ports";
import { estimateTokens } from "../playbook/measure";
import { RAISE_CONTEXT } from "./openai-errors";

export function toReply(completion: Partial<ChatCompletion> | null, request: ModelRequest, model: string): ModelReply {
  const choice = completion?.choices?.[0];
  if (!choice) throw new CallFailed("The endpoint's reply was not a chat completion. Does the base URL end in /v1?");
  const { usage } = completion;
  if (usage) assertPromptWasRead(usage.prompt_tokens, request, model);
  return {
    text: textOf(choice.message),
    cutOff: ["length", "content_filter", "error"].includes(choice.finish_reason),
    usage: usage
      ? {
          inputTokens: usage.prompt_tokens ?? 0,
          cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
          outputTokens: usage.completion_tokens ?? 0,
        }
      : undefined,
  };
}

function textOf(message?: { content?: unknown; reasoning_content?: unknown }): string {
  const { content, reasoning_content: reasoning } = message ?? {};
  if (Array.isArray(content))
    return (content as { type?: string; text?: string }[])
      .map(({ type, text }) => (type === "text" ? text : ""))
      .join("");
  if (typeof content === "string" && content.trim()) return content;
  // LM Studio can file a reply that was held to a schema as reasoning.
  return typeof reasoning === "string" && /^\{.*\}$/s.test(reasoning.trim()) ? reasoning : "";
}

/** Some local servers cut a prompt to their context size, a multiple of 512, and answer as if nothing happened. */
function assertPromptWasRead(tokensRead: number, { system, user }: ModelRequest, model: string): void {
  const isContextSize = tokensRead > 500 && Math.abs(tokensRead - Math.round(tokensRead / 512) * 512) <= 8;
  const tokensSent = isContextSize ? estimateTokens((system + user).replace(/(.)\1{2,}/g, "$1")) : 0;
  if (!isContextSize || tokensRead > 0.6 * tokensSent) return;
  throw new PromptCut(
    `${model} read only ${tokensRead} of about ${tokensSent} tokens, so the server cut the prompt. ${RAISE_CONTEXT}`,
    tokensRead,
  );
}
