// The command line as a run's front end. It answers from `--yes`, and writes progress to stderr.
import { codeListing, type FrontEnd, type Plan, type Project, type RunControls, type RunQuestions } from "../app";
import { UserError } from "../base/errors";
import { duration, plural } from "../protocol/format";
import { describeSource, describeUsage } from "../protocol/run-wording";
import { tell } from "./command";
import type { Arguments } from "./flags";
import { agentFrom, connectFrom } from "./model-flags";

const PROGRESS_EVERY_MS = 2000;

async function askAtTerminal(question: string, stop: AbortController): Promise<boolean> {
  const terminal = (await import("node:readline/promises")).createInterface(process.stdin, process.stderr);
  // While a line is being read, Ctrl+C reaches the reader and not the process.
  terminal.once("SIGINT", () => stop.abort());
  const answer = await terminal.question(question, { signal: stop.signal }).catch(() => "");
  terminal.close();
  return /^y/i.test(answer);
}

export function terminalQuestions(args: Arguments, stop = new AbortController()): RunQuestions {
  const agrees = args.has("yes");
  const refuse = (message: string): Promise<never> => Promise.reject(new UserError(message));
  return {
    async overBudget({ problem, canOnlyVote }) {
      if (!canOnlyVote) return refuse(`${problem} Run tidy, or raise --token-budget.`);
      if (!agrees) return refuse(`${problem} Run tidy, raise --token-budget, or pass --votes-only.`);
      tell(`${problem} This run only collects votes.`);
      return "votes-only";
    },
    async send({ sources, destination }) {
      // A note or a rule was named on the command line in order to be sent.
      if (agrees || !sources) return { choice: "send" };
      return refuse(
        `This would send all that people typed in these conversations, and parts of what the agent did, to ${destination}. See the text with --preview, leave some out with --leave-out, and agree with --yes.`,
      );
    },
    async runCommands(commands) {
      const listing = `These commands from the workspace will run, in copies of the workspace:\n${commands.map((command) => `  ${command}`).join("\n")}`;
      if (!agrees) return refuse(`${listing}\nAgree with --yes.`);
      tell(listing);
      return true;
    },
    perfectDev: () => Promise.resolve(agrees),
    async runCode(edits) {
      tell(`The model wrote this code, to be run as you in copies of the workspace:\n\n${codeListing(edits)}\n`);
      return agrees || (process.stdin.isTTY === true && askAtTerminal("Run it? [y/N] ", stop));
    },
  };
}

function describePlan({ calls, summary, sources = [], notes }: Plan): string {
  const work = [
    `${summary} About ${plural(calls, "call")}.`,
    ...sources.map((source) => `  ${describeSource(source)}`),
  ];
  return [...(calls > 0 ? work : []), ...notes].join("\n");
}

function reportProgress(): RunControls["onProgress"] {
  let lastTold = Date.now();
  return (view) => {
    if (Date.now() - lastTold < PROGRESS_EVERY_MS) return;
    const run = view();
    // A line of progress would write over the question.
    if (run.isWaiting) return;
    lastTold = Date.now();
    const left = run.secondsLeft === undefined ? "" : ` · ${duration(run.secondsLeft)} left`;
    tell(`${run.activity} · ${describeUsage(run.usage)}${left}`);
  };
}

export function terminalFrontEnd(args: Arguments, project: Project): FrontEnd {
  const stop = new AbortController();
  return {
    questions: terminalQuestions(args, stop),
    projectFor: () => project,
    agent: () => agentFrom(args),
    review(plan) {
      tell(describePlan(plan));
      return Promise.resolve("start");
    },
    connect: (roles) => connectFrom(args, roles),
    showPreview: (text) => Promise.resolve(tell(text)),
    async supervise(work) {
      const onSignal = (): void => stop.abort();
      process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
      try {
        return await work({ signal: stop.signal, onProgress: reportProgress() });
      } finally {
        process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
      }
    },
  };
}
