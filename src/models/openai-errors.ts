// Sorts an endpoint's errors into those that cost one call and those that end the run.
import { APIConnectionError, APIError } from "openai";
import { CallFailed, KeyRefused, messageOf, ModelUnavailable } from "../engine/errors";
import { clip } from "../engine/roles/blocks";
import { REDACTED, redactSecrets } from "../playbook/secrets";

const MAX_WAIT_MS = 120_000;
const NO_SERVER = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|bad port/i;

export function classifyError(
  error: unknown,
  { baseUrl, apiKey }: { baseUrl: string; apiKey?: string },
  model?: string,
): Error {
  const { origin } = new URL(baseUrl);
  const described = describe(error);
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
  if (status === 402 || error.code === "insufficient_quota")
    return new ModelUnavailable(`${origin} says that the account is out of credit: ${detail}`);
  const retryAfterMs = retryAfter(error.headers as Headers | undefined);
  if (retryAfterMs !== undefined && retryAfterMs > MAX_WAIT_MS) {
    return new ModelUnavailable(`${origin} asks for a wait of ${Math.round(retryAfterMs / 60_000)} minutes: ${detail}`);
  }
  const isTransient = status >= 500 || [408, 409, 425, 429].includes(status);
  return new CallFailed(`${origin} answered ${detail}`, { retryAfterMs, permanent: !isTransient });
}

/** The useful part of a fetch error is its innermost cause. */
function describe(error: unknown): string {
  if (error instanceof AggregateError) return describe(error.errors[0]);
  if (error instanceof Error && error.cause) return describe(error.cause);
  const code = error instanceof APIError ? undefined : (error as NodeJS.ErrnoException | undefined)?.code;
  const message = messageOf(error);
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
