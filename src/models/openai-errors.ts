// Sorts an endpoint's errors into those that cost one call and those that end the run.
import { APIConnectionError, APIError } from "openai";
import { CallFailed, KeyRefused, messageOf, ModelUnavailable, RATE_LIMITED } from "../base/errors";
import { clip } from "../engine/roles/blocks";
import { REDACTED, redactSecrets } from "../secrets/redact";

export const RAISE_CONTEXT =
  "Raise its context size: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp, Context Length in LM Studio.";

const MAX_WAIT_MS = 120_000;
const NO_CREDIT = /insufficient_quota|credit.balance|(?:spend|usage)_limit|(?:key|budget) limit exceeded/i;
const NO_ACCESS = /virtual network|authentication is disabled/i;
/** What llama.cpp and Ollama say, in a 5xx, when they are full. */
const FULL = /server busy|context size has been exceeded/i;
const LOADING = /loading model/i;
const TOO_LONG_LOCALLY = /exceeds the available context|longer than the context length/i;
/** The last is a limit on tokens a minute that one call alone passes. */
const TOO_LONG = /context[ _](?:length|window)|prompt is too long|input token count|request too large/i;
const NO_SERVER = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|bad port/i;

export function classifyError(
  error: unknown,
  { baseUrl, apiKey }: { baseUrl: string; apiKey?: string },
  model?: string,
): Error {
  const { origin } = new URL(baseUrl);
  const described = describeError(error);
  // Endpoints echo keys in their errors.
  const detail = clip(redactSecrets(apiKey ? described.replaceAll(apiKey, REDACTED) : described), 400);
  if (error instanceof APIConnectionError || !(error instanceof APIError)) {
    const unreachable = NO_SERVER.test(described);
    return new CallFailed(
      unreachable ? `Cannot reach ${origin}: ${detail}` : `The call to ${origin} broke off: ${detail}`,
      { unreachable },
    );
  }

  const status = error.status as number;
  if (status === 401)
    return new KeyRefused(`${origin} ${apiKey ? "refused the API key" : "needs an API key"}: ${detail}`);
  if (status === 404)
    return new ModelUnavailable(
      `${baseUrl} has no ${model ? `model "${model}"` : "list of models"}, or the URL is wrong: ${detail}`,
    );
  if (status === 403 && NO_ACCESS.test(described)) return new ModelUnavailable(`${origin} refuses access: ${detail}`);
  if (status < 500 && (status === 413 || TOO_LONG.test(described) || TOO_LONG_LOCALLY.test(described))) {
    const advice = TOO_LONG_LOCALLY.test(described) ? ` ${RAISE_CONTEXT}` : "";
    const hints = { tooLong: true, permanent: true, contextTokens: limitIn(described) };
    return new CallFailed(`${origin} answered ${detail}${advice}`, hints);
  }
  const overloaded = status === 429 || FULL.test(described);
  const retryAfterMs =
    retryAfter(error.headers as Headers | undefined) ??
    (overloaded || LOADING.test(described) ? RATE_LIMITED.retryAfterMs : undefined);
  // With a wait, OpenRouter's 402 means only that calls in flight have reserved the balance.
  if ((status === 402 && retryAfterMs === undefined) || NO_CREDIT.test(`${error.type} ${error.code} ${described}`))
    return new ModelUnavailable(`${origin} says that the account is out of credit: ${detail}`);
  if (retryAfterMs !== undefined && retryAfterMs > MAX_WAIT_MS) {
    return new ModelUnavailable(`${origin} asks for a wait of ${Math.round(retryAfterMs / 60_000)} minutes: ${detail}`);
  }
  const isTransient = status >= 500 || [402, 408, 409, 425, 429].includes(status);
  return new CallFailed(`${origin} answered ${detail}`, { retryAfterMs, overloaded, permanent: !isTransient });
}

/** Such a message names the limit and the prompt's size, and the limit is the smaller. */
function limitIn(message: string): number | undefined {
  const sizes = (message.match(/(?<![\w-])\d{4,7}(?![\w-])/g) ?? []).map(Number).filter((size) => size >= 2048);
  return sizes.length > 0 ? Math.min(...sizes) : undefined;
}

/** A gateway that has already sent 200 reports a failure in the body. */
export function throwErrorInBody(completion: unknown): void {
  type Part = { error?: { code?: unknown } | null };
  const body = completion as (Part & { choices?: Part[] }) | null;
  const error = (body?.choices?.[0] ?? body)?.error;
  if (!error) return;
  throw APIError.generate(Number(error.code) >= 400 ? Number(error.code) : 502, { error }, undefined, new Headers());
}

/** The useful part of a fetch error is its innermost cause, and of a gateway's error the provider's own words. */
export function describeError(error: unknown): string {
  if (error instanceof AggregateError) return describeError(error.errors[0]);
  if (error instanceof Error && error.cause) return describeError(error.cause);
  const message = messageOf(error);
  if (error instanceof APIError) {
    const raw = (error.error as { metadata?: { raw?: unknown } } | undefined)?.metadata?.raw;
    return raw ? `${message}: ${typeof raw === "string" ? raw : JSON.stringify(raw)}` : message;
  }
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  return code && !message.includes(code) ? `${message} (${code})` : message;
}

function retryAfter(headers?: Headers): number | undefined {
  const [milliseconds, seconds] = [headers?.get("retry-after-ms"), headers?.get("retry-after")];
  const wait = milliseconds
    ? Number(milliseconds)
    : seconds
      ? Number(seconds) * 1000 || Date.parse(seconds) - Date.now()
      : NaN;
  return Number.isFinite(wait) ? Math.max(0, wait) : undefined;
}
