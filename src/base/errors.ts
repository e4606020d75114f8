/** The user can put it right, and the message says how. */
export class UserError extends Error {}

interface FailureHints {
  retryAfterMs?: number;
  /** The same call would fail again. */
  permanent?: boolean;
  unreachable?: boolean;
  /** Fewer calls at once might get through. */
  overloaded?: boolean;
  /** A shorter prompt might get through. */
  tooLong?: boolean;
  /** The most that the model takes, where it has said. */
  contextTokens?: number;
}

/** One call gave nothing usable. The run goes on without it, and learns nothing from it. */
export class CallFailed extends Error {
  constructor(
    message: string,
    readonly hints: FailureHints = {},
  ) {
    super(message);
  }
}

/** The model answered, but not in the shape that was asked for. */
export class MalformedReply extends CallFailed {}

/** No further call can succeed, so the run ends and can be resumed. */
export class ModelUnavailable extends UserError {}

export class KeyRefused extends ModelUnavailable {}

/** The server dropped part of a prompt and answered all the same. */
export class PromptCut extends ModelUnavailable {
  constructor(
    message: string,
    readonly contextTokens: number,
  ) {
    super(message);
  }
}

export class SpendingCapReached extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** For `.catch`: a failed call becomes a value, and every other error still ends the run. */
export function keepCallFailure(error: unknown): CallFailed {
  if (error instanceof CallFailed) return error;
  throw error;
}

/** For a rate limit that names no wait. Most are counted by the minute, and the waits between tries then span one. */
export const RATE_LIMITED = { retryAfterMs: 20_000, overloaded: true };
