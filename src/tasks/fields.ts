// One row as a task.
import { posix } from "node:path";
import { digest } from "../base/digest";
import { messageOf, UserError } from "../base/errors";
import { defaultScorer, isJson, numberIn } from "../engine/scoring/scorers";
import type { Scorer, Task } from "../engine/scoring/task";

const FIELDS = {
  id: "id",
  question: "question",
  input: "question",
  prompt: "question",
  context: "context",
  target: "target",
  answer: "target",
  expected: "target",
  expectedanswer: "target",
  scorer: "scorer",
  tolerance: "tolerance",
  rubric: "rubric",
  check: "check",
  setup: "setup",
  base: "base",
  protect: "protect",
  protectfrom: "protectFrom",
} as const;

type Field = (typeof FIELDS)[keyof typeof FIELDS];
type Values = Partial<Record<Field, unknown>>;

export function fieldOf(name: string): Field | undefined {
  const plain = name.toLowerCase().replace(/[\s_\-:]/g, "");
  return Object.hasOwn(FIELDS, plain) ? FIELDS[plain as keyof typeof FIELDS] : undefined;
}

function textOf(value: unknown): string | undefined {
  if (value == null) return undefined;
  return (typeof value === "string" ? value.replace(/\r\n?/g, "\n").trim() : JSON.stringify(value)) || undefined;
}

function knownValues(row: object): Values {
  const values: Values = {};
  const names: Partial<Record<Field, string>> = {};
  for (const [name, value] of Object.entries(row)) {
    const field = fieldOf(name);
    if (!field || textOf(value) === undefined) continue;
    if (field in values && textOf(values[field]) !== textOf(value)) {
      throw new UserError(`"${names[field]}" and "${name}" both give the ${field}. Rename or remove one.`);
    }
    values[field] = value;
    names[field] = name;
  }
  return values;
}

export function toTask(row: unknown, fallbackId: string): Task {
  if (!row || typeof row !== "object" || Array.isArray(row))
    throw new UserError("A task must be an object with a question.");
  const values = knownValues(row);
  const question = textOf(values.question) ?? textOf(values.context);
  if (!question && Object.keys(row).some((name) => fieldOf(name) === "question"))
    throw new UserError("The question is empty.");
  if (!question)
    throw new UserError(`There is no question, input, prompt or context among: ${Object.keys(row).join(", ")}.`);
  const context = values.question === undefined ? undefined : textOf(values.context);
  const target = textOf(values.target);
  const [base, protectFrom] = [values.base, values.protectFrom].map(toCommit);
  return {
    key: digest(question, context ?? "", ...(base ? [base] : [])),
    setup: textOf(values.setup),
    base,
    protect: toPaths(values.protect),
    protectFrom,
    id: textOf(values.id) ?? fallbackId,
    question,
    context,
    target,
    scorer: toScorer(values, target),
  };
}

function toCommit(value: unknown): string | undefined {
  const name = textOf(value);
  if (name && !/^\w[\w./~^@-]*$/.test(name)) throw new UserError(`"${name}" is not the name of a commit.`);
  return name;
}

function toPaths(value: unknown): string[] | undefined {
  const paths = Array.isArray(value) ? value.map(String) : textOf(value)?.split(/\s*[,;\n]\s*/);
  return paths?.filter(Boolean).map((written) => {
    const path = posix.normalize(written.replaceAll("\\", "/")).replace(/\/$/, "");
    if (/^(?:\.{1,2}(?:\/|$)|\/|\w:|$)|[*?]/.test(path))
      throw new UserError(`"${written}" is not a file or folder inside the workspace. Patterns are not read.`);
    return path;
  });
}

function toScorer(values: Values, target: string | undefined): Scorer | undefined {
  const command = textOf(values.check);
  if (command) return { type: "check", command };
  const inline =
    typeof values.scorer === "object" ? (values.scorer as Record<string, unknown>) : { type: values.scorer };
  const rubric = textOf(inline.rubric ?? values.rubric);
  const tolerance = textOf(inline.tolerance ?? values.tolerance);
  const implied = rubric
    ? "judge"
    : tolerance
      ? "number"
      : Array.isArray(values.target)
        ? "list"
        : typeof values.target === "object"
          ? "json"
          : undefined;
  const type = textOf(inline.type)?.toLowerCase() ?? implied;

  if (type === "judge") {
    if (!rubric && target === undefined) throw new UserError("The judge scorer needs a rubric or a target.");
    return { type, rubric: rubric ?? "The answer agrees with the reference answer." };
  }
  if (target === undefined) {
    if (type) throw new UserError(`The ${type} scorer needs a target.`);
    return undefined;
  }
  switch (type) {
    case undefined:
      return defaultScorer(target);
    case "number": {
      const margin = numberIn(tolerance ?? "0");
      if (numberIn(target) === undefined) throw new UserError(`The target "${target}" is not a number.`);
      if (margin === undefined || margin < 0)
        throw new UserError(`The tolerance "${tolerance}" is not a number of 0 or more.`);
      return { type, tolerance: tolerance?.endsWith("%") ? Math.abs(numberIn(target)! * margin) / 100 : margin };
    }
    case "regex":
      try {
        new RegExp(target);
      } catch (error) {
        throw new UserError(`${messageOf(error)}.`);
      }
      return { type };
    case "json":
      if (!isJson(target)) throw new UserError("The target is not valid JSON.");
      return { type };
    case "text":
    case "contains":
    case "list":
      return { type };
    default:
      throw new UserError(`"${type}" is not a scorer. Use number, text, contains, regex, json, list or judge.`);
  }
}
