import { UserError } from "../base/errors";

export type Mode = "offline" | "online";

interface NumberRule {
  default?: number;
  minimum: number;
  maximum?: number;
  fraction?: true;
  description: string;
}

/** The one list behind the command line's flags and the editor's settings. */
export const NUMBER_SETTINGS = {
  epochs: { default: 1, minimum: 1, maximum: 100, description: "Passes over the train tasks in offline mode." },
  seed: { default: 42, minimum: 0, description: "Decides how tasks are split and shuffled." },
  concurrency: {
    default: 8,
    minimum: 1,
    maximum: 256,
    description: "Model calls or agent attempts in flight at once.",
  },
  batchSize: {
    minimum: 1,
    description: "Train tasks that see one version of the playbook. Unset, it follows the concurrency.",
  },
  maxSteps: { minimum: 1, description: "Stop learning after this many batches." },
  curatorFrequency: { default: 1, minimum: 1, description: "Batches between two rounds of curation." },
  evalSteps: { default: 100, minimum: 1, description: "Train tasks between two scorings of the dev tasks." },
  editBudget: {
    default: 4,
    minimum: 1,
    description: "Bullets or harness edits that one Curator reply may add from tasks.",
  },
  maxReflectionRounds: {
    default: 3,
    minimum: 1,
    maximum: 10,
    description: "Attempts at one train task, the first included.",
  },
  successThreshold: {
    default: 1,
    minimum: 0,
    maximum: 1,
    fraction: true,
    description: "The score at which a task is not retried.",
  },
  maxEvidenceChars: { default: 24_000, minimum: 500, description: "Characters of evidence from tasks in one prompt." },
  maxEpisodes: {
    default: 40,
    minimum: 1,
    description: "Turns of past conversations that one run opens in full, with what the agent did.",
  },
  contextTokens: {
    minimum: 4000,
    description:
      "The model's context, for learning from conversations. Unset, it is 64,000, or less if the model refuses that.",
  },
  repeats: { default: 3, minimum: 1, maximum: 20, description: "Attempts at each task, on each side of a proof." },
  iterations: { default: 3, minimum: 1, maximum: 50, description: "Rounds of edits in a harness run." },
  rollouts: {
    default: 2,
    minimum: 2,
    maximum: 20,
    description: "Attempts at each task, for each harness that is tried.",
  },
  maxTasks: { default: 20, minimum: 1, description: "Tasks to make from git history in one run." },
  agentTimeout: {
    default: 600,
    minimum: 1,
    maximum: 86_400,
    description: "Seconds for one agent attempt, setup or check.",
  },
  agentMaxTurns: { default: 40, minimum: 1, description: "Turns in one attempt by Claude Code or Codex." },
  agentMaxCost: { default: 1, minimum: 0.01, fraction: true, description: "Dollars for one attempt by Claude Code." },
  similarity: {
    default: 0.9,
    minimum: 0,
    maximum: 1,
    fraction: true,
    description: "The cosine from which Tidy shows two embedded bullets to the model.",
  },
  tokenBudget: {
    minimum: 1,
    description:
      "The playbook's size limit in tokens. Unset, it is 5,000 for a coding agent's file and 80,000 for any other.",
  },
  spendingCap: { minimum: 1, description: "Pause a run once it has used this many tokens." },
} as const satisfies Record<string, NumberRule>;

type Rules = typeof NUMBER_SETTINGS;
type WithDefault = { [Name in keyof Rules]: Rules[Name] extends { default: number } ? Name : never }[keyof Rules];

export type Settings = Record<WithDefault, number> &
  Partial<Record<Exclude<keyof Rules, WithDefault>, number>> & {
    mode: Mode;
    /** When false, expected answers and the scores drawn from them are kept from the Reflector. */
    labels: boolean;
  };

/** Reads settings from flags or configuration. `label` gives a setting's name as the user wrote it. */
export function readSettings(valueOf: (name: string) => unknown, label = (name: string): string => name): Settings {
  const mode = valueOf("mode") ?? "offline";
  if (mode !== "offline" && mode !== "online") {
    throw new UserError(`${label("mode")} must be offline or online, not ${JSON.stringify(mode)}.`);
  }
  const numbers = Object.entries<NumberRule>(NUMBER_SETTINGS).map(([name, rule]) => {
    const given = valueOf(name) ?? rule.default;
    return [name, given === undefined ? undefined : checkNumber(label(name), given, rule)];
  });
  return { ...Object.fromEntries(numbers), mode, labels: valueOf("labels") !== false } as Settings;
}

function checkNumber(label: string, given: unknown, { minimum, maximum, fraction }: NumberRule): number {
  const value = given === "" ? NaN : Number(given);
  if (value >= minimum && value <= (maximum ?? Infinity) && (fraction || Number.isSafeInteger(value))) return value;
  const range = maximum === undefined ? `of ${minimum} or more` : `from ${minimum} to ${maximum}`;
  throw new UserError(`${label} must be a ${fraction ? "" : "whole "}number ${range}, not ${JSON.stringify(given)}.`);
}
