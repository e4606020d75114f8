// A help desk whose routing rules no model can know in advance: it has to learn them from labels.
import { createHash } from "node:crypto";

const FAULTS = "late duplicate missing expired damaged blocked disputed partial cancelled foreign".split(" ");
const THINGS = "invoices parcels refunds coupons passwords receipts licences transfers".split(" ");
const QUEUES = "heron finch osprey plover raven swift wren egret kite lark robin stork".split(" ");
const OPENINGS = [
  "We keep running into",
  "Since Monday my team has been dealing with",
  "I am writing again because of",
  "Could someone please look at our",
];
const SHARE_ALREADY_KNOWN = 0.3;
const SPLITS = ["train", "dev", "test"] as const;

export type WorldSize = Record<(typeof SPLITS)[number] | "topics", number>;

export const BENCHMARK_SIZE: WorldSize = { topics: 60, train: 400, dev: 100, test: 200 };
/** The world of `examples/help-desk`. */
export const EXAMPLE = { seed: 3, size: { topics: 14, train: 64, dev: 30, test: 40 } };

export interface Ticket {
  id: string;
  split: (typeof SPLITS)[number];
  topic: { name: string; queue: string; known: boolean };
  question: string;
}

export interface World {
  seed: number;
  tickets: Map<string, Ticket>;
}

/** A number in [0, 1) that depends only on its arguments, so call order never changes a result. */
export const chance = (...keys: unknown[]): number =>
  createHash("sha1").update(keys.join("|")).digest().readUInt32BE() / 2 ** 32;

const pick = (list: string[], ...keys: unknown[]): string => list[Math.floor(chance(...keys) * list.length)]!;

export const wrongQueue = ({ seed }: World, { id, topic }: Ticket): string =>
  pick(
    QUEUES.filter((queue) => queue !== topic.queue),
    seed,
    id,
    "wrong",
  );

export function createWorld(seed: number, size = BENCHMARK_SIZE): World {
  const topics = FAULTS.flatMap((fault) => THINGS.map((thing) => `${fault} ${thing}`))
    .sort((a, b) => chance(seed, a) - chance(seed, b))
    .slice(0, size.topics)
    .map((name) => ({
      name,
      queue: pick(QUEUES, seed, name, "queue"),
      known: chance(seed, name, "known") < SHARE_ALREADY_KNOWN,
    }));
  const tickets = SPLITS.flatMap((split, splitIndex) =>
    Array.from({ length: size[split] }, (_, index): Ticket => {
      const id = `T-${(splitIndex + 1) * 100_000 + index}`;
      const topic = topics[Math.floor(chance(seed, id) ** 1.5 * topics.length)]!;
      const opening = pick(OPENINGS, seed, id, "opening");
      return {
        id,
        split,
        topic,
        question: `Ticket ${id}: "${opening} ${topic.name}." Which queue handles it? Answer with the queue's name only.`,
      };
    }),
  );
  return { seed, tickets: new Map(tickets.map((ticket) => [ticket.id, ticket])) };
}

/** The world as a workspace: each file's text by its path. */
export function workspaceFiles({ tickets }: World): Record<string, string> {
  const rowsOf = (split: string): string =>
    [...tickets.values()]
      .filter((ticket) => ticket.split === split)
      .map(({ id, question, topic }) => `${JSON.stringify({ id, question, target: topic.queue })}\n`)
      .join("");
  return {
    "system.md": "# Help desk\n\nYou route customer tickets to the queue that handles them.\n",
    ...Object.fromEntries(SPLITS.map((split) => [`.ace/tasks/${split}.jsonl`, rowsOf(split)])),
  };
}
