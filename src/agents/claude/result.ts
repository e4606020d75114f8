// The record with which the `claude` CLI ends, in both of its JSON formats.
import * as z from "zod/mini";
import { CallFailed, ModelUnavailable } from "../../base/errors";
import type { Usage } from "../../engine/ports";
import type { Exit } from "../../sandbox/process";
import { briefly, jsonLines } from "../output";

const NO_ACCESS = /not logged in|failed to authenticate|invalid api key|run \/login|credit balance/i;

const tokens = z.catch(z.number(), 0);

const Result = z.object({
  type: z.literal("result"),
  subtype: z.catch(z.string(), ""),
  is_error: z.catch(z.boolean(), false),
  result: z.catch(z.string(), ""),
  stop_reason: z.catch(z.string(), ""),
  api_error_status: z.catch(z.number(), 0),
  usage: z.optional(
    z.object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    }),
  ),
});

/** Throws unless the model answered. An error's `subtype` is "success", and an interrupted run exits with 0. */
export function claudeResult({ stdout, stderr, code, timedOut }: Exit): z.output<typeof Result> & { spent?: Usage } {
  if (timedOut) throw new CallFailed("The claude CLI gave no reply in time.");
  const result = jsonLines(stdout)
    .map((record) => Result.safeParse(record).data)
    .findLast(Boolean);
  if (!result && /unknown option/i.test(stderr))
    throw new ModelUnavailable(`The claude CLI is too old: ${briefly(stderr)}`);
  if (!result) throw new CallFailed(`The claude CLI ended with code ${code} and no result. ${briefly(stderr)}`);
  if (result.is_error && !result.subtype.startsWith("error_max_")) {
    const message = `The claude CLI failed: ${briefly(result.result || result.subtype)}`;
    const isLasting = [401, 403, 404, 429].includes(result.api_error_status) || NO_ACCESS.test(result.result);
    // The CLI has retried already.
    throw isLasting ? new ModelUnavailable(message) : new CallFailed(message, { permanent: true });
  }
  const { usage } = result;
  const inputTokens = usage
    ? usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    : 0;
  return {
    ...result,
    spent: usage && { inputTokens, cachedTokens: usage.cache_read_input_tokens, outputTokens: usage.output_tokens },
  };
}
