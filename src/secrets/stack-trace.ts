// An error as it may be pasted into a bug report.
import { REDACTED, redactSecrets } from "./redact";

const MAX_CAUSES = 4;
/** Shorter values, such as the "x" that a local server takes for a key, would match ordinary words. */
const MIN_KEY_LENGTH = 6;

export const keysIn = (environment: Record<string, string | undefined>): string[] =>
  Object.entries(environment).flatMap(([name, value]) =>
    value && /(?:KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? [value.trim()] : [],
  );

/** `keys` are those in use, which no pattern may know. */
export const withoutKeys = (text: string, keys: string[]): string =>
  redactSecrets(
    keys
      .filter((key) => key.length >= MIN_KEY_LENGTH)
      .sort((a, b) => b.length - a.length)
      .reduce((rest, key) => rest.replaceAll(key, REDACTED), text),
  );

/** With its causes. An error's other fields are left out, since they can hold a request or a program's output. */
export function stackTraceOf(error: unknown, causes = MAX_CAUSES): string {
  if (!(error instanceof Error)) return String(error);
  const { stack = "", message, cause } = error;
  const own = stack.includes(message) && stack !== "" ? stack : `${String(error)}\n${stack}`;
  return cause === undefined || causes === 0 ? own : `${own}\nCaused by: ${stackTraceOf(cause, causes - 1)}`;
}
