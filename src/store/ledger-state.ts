// What a ledger's records add up to.
import { digest } from "../base/digest";
import type { Evidence, DevResult, Vote } from "../engine/ports";
import { describeTidy, type TidyProposal } from "../engine/tidy/proposals";
import { idNumber } from "../playbook/syntax";
import type { HarnessProposal, LedgerRecord, RecordOf } from "./records";

export type ProposedBullet = RecordOf<"proposed"> & { standing: DevResult };

export interface Rejection extends Omit<RecordOf<"refused">, "type"> {
  byUser: boolean;
  /** Set when what was rejected is not a bullet's text. */
  isUpkeep?: boolean;
  movedTo?: string;
}

export interface RunRecord {
  started: RecordOf<"run-started">;
  ended?: RecordOf<"run-ended">;
}

/** Each map is in order of arrival. */
export interface LedgerState {
  /** Rises with every change. */
  revision: number;
  nextNumber: number;
  proposals: Map<string, ProposedBullet>;
  rejections: Map<string, Rejection>;
  upkeep: TidyProposal[];
  votes: Map<string, RecordOf<"voted">>;
  /** By rule, then by conversation. */
  violations: Map<string, Map<string, RecordOf<"sighted">>>;
  episodes: Map<string, { conversation: string; at: string }>;
  /** By episode. */
  lessons: Map<string, { evidence: Evidence; waiting: boolean }>;
  /** By id. */
  proofs: Map<string, RecordOf<"proved">>;
  predictions: Map<string, RecordOf<"predicted">>;
  passed: Set<string>;
  harness: Map<string, HarnessProposal>;
  aliases: Map<string, string>;
  submissions: Set<string>;
  writes: Map<string, RecordOf<"wrote">>;
  versions: Map<string, string | null>;
  head: string | null;
  runs: Map<string, RunRecord>;
}

export const emptyState = (revision = 0): LedgerState => ({
  revision,
  nextNumber: 1,
  proposals: new Map(),
  rejections: new Map(),
  upkeep: [],
  votes: new Map(),
  violations: new Map(),
  episodes: new Map(),
  lessons: new Map(),
  proofs: new Map(),
  predictions: new Map(),
  passed: new Set(),
  harness: new Map(),
  aliases: new Map(),
  submissions: new Set(),
  writes: new Map(),
  versions: new Map(),
  head: null,
  runs: new Map(),
});

/** One source giving one tag to one bullet is one vote. */
export const voteId = ({ bullet, source, tag }: Vote): string => digest(bullet, source, tag);

function moveToEnd<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
}

/** A proposal that is not a new bullet, in words. */
const describeOthers = ({ upkeep, harness }: LedgerState, key: string): string[] => [
  ...upkeep.filter((item) => item.key === key).map(describeTidy),
  ...(harness
    .get(key)
    ?.edits.slice(-1)
    .map(({ component, rationale }) => `${component}: ${rationale}`) ?? []),
];

/** A conversation keeps its firmest violation: one where the agent had the rule, and of those the latest. */
function noteViolation({ violations }: LedgerState, record: RecordOf<"sighted">): void {
  const ofRule = violations.get(record.rule) ?? new Map<string, RecordOf<"sighted">>();
  const known = ofRule.get(record.source);
  const isFirmer = !known || (known.loaded === record.loaded ? known.quote.at <= record.quote.at : record.loaded);
  if (isFirmer) violations.set(record.rule, ofRule.set(record.source, record));
}

export function applyRecord(state: LedgerState, record: LedgerRecord): void {
  state.revision++;
  const proposal = "key" in record ? state.proposals.get(record.key) : undefined;
  const reserve = (next: number): void => void (state.nextNumber = Math.max(state.nextNumber, next));
  switch (record.type) {
    case "proposed":
      state.proposals.set(record.key, { ...record, standing: "unvalidated" });
      return reserve(idNumber(record.id) + 1);
    case "refused":
      return moveToEnd(state.rejections, record.key, { ...record, byUser: false });
    case "supported":
      for (const item of record.evidence) {
        if (!proposal?.evidence.some(({ source }) => source === item.source)) proposal?.evidence.push(item);
      }
      return;
    case "submitted":
      return void state.submissions.add(record.key);
    case "renumbered":
      if (proposal) proposal.id = record.id;
      return reserve(idNumber(record.id) + 1);
    case "rated":
      for (const key of record.keys) {
        const rated = state.proposals.get(key);
        if (rated) rated.standing = record.standing;
      }
      return;
    case "upkeep":
      state.upkeep = record.items;
      return;
    case "rejected":
      for (const content of describeOthers(state, record.key)) {
        state.rejections.set(record.key, {
          section: "",
          content,
          evidence: [],
          isUpkeep: true,
          ...record,
          restorable: true,
          byUser: true,
        });
      }
      if (proposal) moveToEnd(state.rejections, record.key, { ...proposal, ...record, restorable: true, byUser: true });
      return;
    case "restored":
      return void state.rejections.delete(record.key);
    case "voted":
      return void state.votes.set(voteId(record), record);
    case "sighted":
      return noteViolation(state, record);
    case "read":
      state.episodes.set(record.episode, { conversation: record.conversation, at: record.at });
      if (record.lesson) state.lessons.set(record.episode, { evidence: record.lesson, waiting: false });
      return;
    case "curated":
      for (const episode of record.settled) state.lessons.delete(episode);
      for (const lesson of record.waiting.flatMap((episode) => state.lessons.get(episode) ?? [])) lesson.waiting = true;
      return;
    case "proved":
      return void state.proofs.set(record.id, record);
    case "predicted":
      return void state.predictions.set(record.key, record);
    case "passed":
      return record.tasks.forEach((task) => state.passed.add(task));
    case "harness-proposed":
      return void state.harness.set(record.key, record);
    case "harness-applied":
      return void Object.assign(state.harness.get(record.key) ?? {}, { applied: record.at });
    case "ids":
      return reserve(record.next);
    case "wrote":
      state.writes.set(record.id, record);
      for (const { bullet, key } of record.aliases) state.aliases.set(bullet, key);
      return;
    case "version":
      return void state.versions.set(record.fingerprint, record.write);
    case "head":
      state.head = record.write;
      return;
    case "run-started":
      return moveToEnd(state.runs, record.id, { started: record });
    case "run-ended": {
      const run = state.runs.get(record.id);
      if (run) run.ended = record;
    }
  }
}
