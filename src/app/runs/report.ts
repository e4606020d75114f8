// A run's report, read from its journal.
import { UserError } from "../../base/errors";
import type { RunEvent } from "../../engine/calls/events";
import type { CallView, EditView, Report, RoleUsage, StepPoint, SubjectView } from "../../protocol/report";
import { readJournal } from "../../store/journal";
import { describeRun } from "./past-runs";
import { Progress } from "./progress";
import { RUN_KINDS } from "./run-kinds";
import type { Project } from "../project/project";

/** For a million tokens, by model. */
export type Prices = Partial<Record<string, { input?: number; cachedInput?: number; output?: number }>>;

/** A call's key starts with the path of its subject: `train/3/KEY/…`, `dev/VERSION/KEY/…`, `reading/STEP/…`, `curator/3/…`. */
function subjectOf(callKey: string): string {
  const [kind = "", second, third] = callKey.split("/");
  // The first release read a turn in each call.
  if (kind === "episode") return `turn/${second}`;
  if (kind === "reading") return `reading/${second}`;
  return kind === "curator" ? `curator/${second}` : kind === "tidy" ? "curator/0" : `${kind}/${third}`;
}

export async function buildReport(project: Project, runId: string, prices: Prices = {}): Promise<Report> {
  const run = (await project.ledger.read()).runs.get(runId);
  if (!run) throw new UserError(`There is no run ${runId}.`);
  const { kind, models } = run.started;
  const progress = new Progress(kind, models);
  const points = new Map<number, StepPoint>();
  const pointAt = (step: number): StepPoint => points.get(step) ?? points.set(step, { step }).get(step)!;
  const sizes = new Map<number, Pick<StepPoint, "bullets" | "tokens">>();
  const subjects = new Map<string, SubjectView>();
  let evaluations: Extract<RunEvent, { type: "evaluated" }>[] = [];
  const edits = new Map<string, EditView>();
  let bestStep: number | undefined;

  for await (const entry of readJournal(project.root, runId)) {
    if (entry.type !== "prompt") progress.note(entry);
    if (entry.type === "sitting") {
      // A resumed run gives its results again, and they may differ if a task or the Generator has changed.
      points.clear();
      edits.clear();
      [evaluations, bestStep] = [[], undefined];
    } else if (entry.type === "subjects") {
      for (const subject of entry.subjects) {
        const key = `${subject.group}/${subject.key}`;
        subjects.set(key, subjects.get(key) ?? { ...subject, key, calls: 0 });
      }
    } else if (entry.type === "step" && entry.size) {
      // A step that is replayed sees what later steps have added, so only its first size is true.
      if (!sizes.has(entry.step)) sizes.set(entry.step, entry.size);
      Object.assign(pointAt(entry.step), sizes.get(entry.step), { train: entry.trainScore?.value ?? undefined });
    } else if (entry.type === "evaluated") evaluations.push(entry);
    else if (entry.type === "edit") edits.set(entry.edit.id, { ...entry.edit, content: undefined } as EditView);
    else if (entry.type === "best") bestStep = entry.step;
    else if (entry.type === "call" || entry.type === "call-failed") {
      const subject = subjectOf(entry.key);
      const label = subject === "curator/0" ? "Curator" : `Curator, step ${subject.split("/")[1]}`;
      if (!subjects.has(subject)) subjects.set(subject, { key: subject, label, group: "curator", text: "", calls: 0 });
      subjects.get(subject)!.calls++;
    }
  }

  for (const { split, step, score, byTask } of evaluations) {
    if (split === "dev") pointAt(step).dev = score.value ?? undefined;
    for (const [key, value] of Object.entries(byTask)) {
      const subject = subjects.get(`${split}/${key}`);
      if (subject && step === 0) subject.before = value;
      if (subject && (split === "dev" ? step === bestStep : step > 0)) subject.after = value;
    }
  }
  return {
    file: project.file.name,
    run: { ...describeRun(run), ...(!run.ended && progress.figures(false)) },
    steps: RUN_KINDS[kind].steps ?? { unit: "step", score: "Score" },
    points: [...points.values()].sort((a, b) => a.step - b.step),
    bestStep,
    edits: [...edits.values()],
    roles: progress.calls.byRole().map((usage) => ({ ...usage, cost: costOf(usage, prices) })),
    subjects: [...subjects.values()].filter(({ calls }) => calls > 0),
  };
}

function costOf({ model, inputTokens, cachedTokens, outputTokens }: RoleUsage, prices: Prices): number | undefined {
  const price = prices[model];
  if (!price) return undefined;
  const { input = 0, cachedInput = input, output = 0 } = price;
  return ((inputTokens - cachedTokens) * input + cachedTokens * cachedInput + outputTokens * output) / 1e6;
}

export async function callsOf({ root }: Project, runId: string, subject: string): Promise<CallView[]> {
  const prompts = new Map<string, string>();
  const calls: CallView[] = [];
  const needle = subject.startsWith("curator/") ? '"role":"curator"' : subject.slice(subject.indexOf("/"));
  for await (const entry of readJournal(root, runId, [needle, '{"type":"prompt"'])) {
    if (entry.type === "prompt") prompts.set(entry.name, entry.text);
    if ((entry.type !== "call" && entry.type !== "call-failed") || subjectOf(entry.key) !== subject) continue;
    const [kind, step, , round] = entry.key.split("/");
    const title =
      entry.role.replace(/^./, (letter) => letter.toUpperCase()) +
      (kind === "train"
        ? `, step ${step}, attempt ${round}`
        : step?.startsWith("with")
          ? `, ${step.split("-")[0]} it, repeat ${round}`
          : "");
    calls.push(
      entry.type === "call"
        ? { title, system: prompts.get(entry.system), user: entry.user, reply: entry.reply }
        : { title, failure: entry.message, reply: entry.reply },
    );
  }
  return calls;
}
