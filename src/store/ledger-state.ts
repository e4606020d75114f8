// What a ledger's records add up to.
import { digest } from "../base/digest";
import type { Evidence, DevResult, Vote } from "../engine/ports";
import { describeTidy, type TidyProposal } from "../engine/tidy/proposals";
import { bulletKey, idInKey } from "../playbook/keys";
import { idNumber } from "../playbook/syntax";
import type { HarnessProposal, LedgerRecord, RecordOf } from "./records";

export type ProposedBullet = RecordOf<"proposed"> & { standing: DevResult };

export interface Rejection extends Omit<RecordOf<"refused">, "type"> {
  byUser: boolean;
  /** Set when what was rejected is not a bullet's text. */
  isOtherKind?: boolean;
  movedTo?: string;
  /** Tidy replaces its suggestions in each run, so a rejected one is kept here. */
  tidy?: TidyProposal;
}

export const WHOLE_PLAYBOOK = "playbook";

export type Write = RecordOf<"wrote">;

/** Format 1 kept only a digest of some texts. */
export interface KnownWording {
  key: string;
  id: string;
  content?: string;
}

/** A rule entered the file or, with `gone`, left it. */
export interface RuleEvent {
  write: Write;
  gone?: Write["removed"][number];
  at: string;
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
  /** By the key of a rule or of one of its wordings, or "playbook". */
  proofs: Map<string, RecordOf<"proved">>;
  predictions: Map<string, RecordOf<"predicted">>;
  passed: Set<string>;
  harness: Map<string, HarnessProposal>;
  /** By `bulletKey`. */
  wordings: Map<string, KnownWording>;
  /** By rule, oldest first. */
  events: Map<string, RuleEvent[]>;
  placements: Map<string, Omit<RecordOf<"placed">, "type">>;
  submissions: Set<string>;
  writes: Map<string, Write>;
  /** By write. */
  traces: Map<string, "committed" | "reverted">;
  versions: Map<string, string | null>;
  /** By worktree. The main one has no name. */
  heads: Map<string | undefined, string | null>;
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
  wordings: new Map(),
  events: new Map(),
  placements: new Map(),
  submissions: new Set(),
  writes: new Map(),
  versions: new Map(),
  heads: new Map(),
  traces: new Map(),
  runs: new Map(),
});

/** One source giving one tag to one bullet is one vote. */
export const voteId = ({ bullet, source, tag }: Vote): string => digest(bullet, source, tag);

function moveToEnd<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
}

function noteWording(
  { wordings }: LedgerState,
  { key, id, content }: Required<KnownWording>,
  name = bulletKey({ id, content }),
): void {
  wordings.set(name, { key, id, content });
}

/** A bullet's key holds its id and a digest of its text, which is enough to find it while the text stays. */
function noteKey({ wordings }: LedgerState, name: string, key = name): void {
  if (!wordings.has(name) && !name.startsWith("own/")) wordings.set(name, { key, id: idInKey(name) });
}

function noteEvent({ events }: LedgerState, key: string, event: RuleEvent): void {
  events.set(key, [...(events.get(key) ?? []), event]);
}

function noteWrite(state: LedgerState, write: Write): void {
  const { id, aliases, accepted, added = [], removed, deleted = [], replaced = [], at } = write;
  state.writes.set(id, write);
  for (const { bullet, key } of aliases) noteKey(state, bullet, key);
  for (const gone of deleted) noteEvent(state, gone.key, { write, gone, at });
  for (const key of [...accepted.filter((key) => state.proposals.has(key) && !replaced.includes(key)), ...added])
    noteEvent(state, key, { write, at });
  for (const gone of removed) {
    noteWording(state, gone);
    noteEvent(state, gone.key, { write, gone, at });
  }
}

function noteRejection(state: LedgerState, record: RecordOf<"rejected">): void {
  const { key, reason, movedTo, at } = record;
  // Format 1 stored an acceptance into another file as a rejection, and gave no titles.
  if (movedTo && reason.startsWith("Accepted")) return void state.placements.set(key, { key, file: movedTo, at });
  const [tidy, edit] = [state.upkeep.find((item) => item.key === key), state.harness.get(key)?.edits.at(-1)];
  const title = record.title ?? (tidy ? describeTidy(tidy) : edit && describeEdit(edit));
  const rejected = title
    ? { section: "", content: title, evidence: [], isOtherKind: true, tidy }
    : state.proposals.get(key);
  if (rejected) moveToEnd(state.rejections, key, { ...rejected, ...record, restorable: true, byUser: true });
}

export const describeEdit = ({ component, rationale }: HarnessProposal["edits"][number]): string =>
  `${component}: ${rationale}`;

/** A conversation keeps its firmest violation: one where the agent had the rule, and of those the latest. */
function noteViolation({ violations }: LedgerState, record: RecordOf<"sighted">): void {
  const ofRule = violations.get(record.rule) ?? new Map<string, RecordOf<"sighted">>();
  const known = ofRule.get(record.source);
  const isFirmer = !known || (known.loaded === record.loaded ? known.quote.at <= record.quote.at : record.loaded);
  if (isFirmer) violations.set(record.rule, ofRule.set(record.source, record));
}

export function applyRecord(state: LedgerState, record: LedgerRecord): void {
  state.revision++;
  const proposal = "key" in record ? state.proposals.get(record.key ?? "") : undefined;
  const reserve = (next: number): void => void (state.nextNumber = Math.max(state.nextNumber, next));
  switch (record.type) {
    case "proposed":
      state.proposals.set(record.key, { ...record, standing: "unvalidated" });
      noteWording(state, record, record.key);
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
      if (proposal) noteWording(state, Object.assign(proposal, { id: record.id }));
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
      return noteRejection(state, record);
    case "restored": {
      const tidy = state.rejections.get(record.key)?.tidy;
      if (tidy) state.upkeep = [...state.upkeep.filter(({ key }) => key !== tidy.key), tidy];
      return void state.rejections.delete(record.key);
    }
    case "worded":
      return noteWording(state, record);
    case "placed":
      return moveToEnd(state.placements, record.key, record);
    case "voted":
      noteKey(state, record.bullet);
      return void state.votes.set(voteId(record), record);
    case "sighted":
      noteKey(state, record.rule);
      return noteViolation(state, record);
    case "read":
      state.episodes.set(record.episode, { conversation: record.conversation, at: record.at });
      if (record.lesson) state.lessons.set(record.episode, { evidence: record.lesson, waiting: false });
      return;
    case "curated":
      for (const episode of record.settled) state.lessons.delete(episode);
      for (const lesson of record.waiting.flatMap((episode) => state.lessons.get(episode) ?? [])) lesson.waiting = true;
      return;
    case "proved": {
      const key = record.id === WHOLE_PLAYBOOK ? record.id : (record.key ?? `${record.id}/${record.text}`);
      if (key !== WHOLE_PLAYBOOK) noteKey(state, key);
      return moveToEnd(state.proofs, key, record);
    }
    case "predicted":
      noteKey(state, record.key);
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
      return noteWrite(state, record);
    case "traced":
      for (const trace of ["committed", "reverted"] as const)
        for (const id of record[trace]) state.traces.set(id, trace);
      return;
    case "version":
      return void state.versions.set(record.fingerprint, record.write);
    case "head":
      return void state.heads.set(record.worktree, record.write);
    case "run-started":
      return moveToEnd(state.runs, record.id, { started: record });
    case "run-ended": {
      const run = state.runs.get(record.id);
      if (run) run.ended = record;
    }
  }
}
