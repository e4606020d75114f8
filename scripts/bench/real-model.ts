// Evolve on a real model, named by ACE_BASE_URL and ACE_MODEL. ACE_FORMULA, a folder with train.jsonl and test.jsonl of
// ace-agent/ace's Formula tasks, adds a slice of those.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readJournal } from "../../src/store/journal";
import { createWorld, workspaceFiles } from "../simulator/world";
import { round, scratch, timeCli, type Row } from "./support";

const SIZE = { topics: 4, train: 12, dev: 0, test: 24 };
const QUEUES = ["Legal", "Logistics", "Security", "Finance"];
const SCHEDULES = {
  sequential: ["--concurrency", "1", "--batch-size", "1"],
  batched: ["--concurrency", "4", "--batch-size", "4"],
};

interface Result {
  run: string;
  coverage: Record<string, { value: number | null; scored: number }>;
  proposals: { content: string }[];
}

/** With Wilson's 95% interval. */
function withInterval({ value, scored }: Result["coverage"][string]): string {
  if (value === null) return "no score";
  const spread = 1.96 ** 2 / scored;
  const [centre, margin] = [value + spread / 2, Math.sqrt(spread * value * (1 - value) + spread ** 2 / 4)];
  return `${round(value, 2)} (${round((centre - margin) / (1 + spread), 2)} to ${round((centre + margin) / (1 + spread), 2)})`;
}

async function evolve(
  tasks: string,
  files: Record<string, string>,
  schedule: keyof typeof SCHEDULES,
  model: string[],
): Promise<Row> {
  const root = scratch(files);
  const { seconds, json } = await timeCli<Result>(root, ["evolve", ...SCHEDULES[schedule], ...model]);
  const replies = { call: 0, "call-failed": 0 };
  for await (const { type } of readJournal(root, json.run))
    if (type === "call" || type === "call-failed") replies[type]++;
  const [before, after] = [json.coverage.testBefore!, json.coverage.testAfter!].map(withInterval) as [string, string];
  const row = {
    tasks,
    schedule,
    before,
    after,
    usable: `${replies.call} of ${replies.call + replies["call-failed"]}`,
    bullets: json.proposals.length,
    seconds,
  };
  console.log(
    row,
    json.proposals.map(({ content }) => content),
  );
  return row;
}

export async function realModel(): Promise<Row[]> {
  const { ACE_BASE_URL: baseUrl, ACE_MODEL: name, ACE_FORMULA: formula } = process.env;
  if (!baseUrl || !name) return [];
  const model = ["--base-url", baseUrl, "--model", name];
  const world = createWorld(6, SIZE);
  // A small model does not believe in a queue called "plover".
  [...new Set([...world.tickets.values()].map(({ topic }) => topic))].forEach(
    (topic, index) => (topic.queue = QUEUES[index]!),
  );
  const desk = Object.fromEntries(Object.entries(workspaceFiles(world)).filter(([, text]) => text));
  const rows = [
    await evolve("help desk", desk, "batched", model),
    await evolve("help desk", desk, "sequential", model),
  ];
  if (!formula) return rows;
  const slice = (split: "train" | "test"): string =>
    readFileSync(join(formula, `${split}.jsonl`), "utf8")
      .split("\n")
      .filter((_, index) => index % 8 === 0)
      .slice(0, SIZE[split])
      .join("\n");
  const files = {
    "system.md": "You answer finance questions.\n",
    "train.jsonl": slice("train"),
    "test.jsonl": slice("test"),
  };
  return [
    ...rows,
    await evolve("Formula", files, "batched", model),
    await evolve("Formula", files, "sequential", model),
  ];
}
