import { messageOf, UserError } from "../base/errors";
import { withSourceLines } from "../base/source-lines";
import { keysIn, stackTraceOf, withoutKeys } from "../secrets/stack-trace";

/** `help` goes after the message: the stack trace if it was asked for, or how to ask for it. */
export function describeFailure(error: unknown, env: NodeJS.ProcessEnv): { message: string; help: string } {
  const redact = (text: string): string => withoutKeys(text, keysIn(env));
  const isExpected = error instanceof UserError;
  const hint = isExpected ? "" : "\nSet ACE_DEBUG=1 to see the stack trace.";
  return {
    message: isExpected ? error.message : redact(messageOf(error)),
    help: env.ACE_DEBUG === "1" ? `\n${redact(withSourceLines(stackTraceOf(error)))}` : hint,
  };
}
