// Reads one transcript, turn by turn.
import { digest } from "../engine/digest";
import { forEachLine } from "./lines";
import { fields, type Format, type Step } from "./steps";

const HEAD_BYTES = 200;
const OUR_OWN_REPLY =
  /^\s*(?:```\w*\s*)?\{(?=[\s\S]*"(?:bullet_ids|bullet_tags|key_insight)"\s*:|[\s\S]*"reasoning"\s*:[\s\S]*"(?:operations|score)"\s*:)/;

export const SIGNALS = ["feedback", "follow-up", "refusal", "interruption", "recovery"] as const;
export type Signal = (typeof SIGNALS)[number];

export interface Turn {
  /** Names the turn whatever is added to it later. */
  start: string;
  /** Also covers feedback, which makes a turn worth reading again. */
  id: string;
  conversation: string;
  at?: string;
  line: number;
  signals: Set<Signal>;
  /** Only for the turns that were asked for. */
  steps: Step[];
  instructions?: string;
  previous?: Turn;
  hasWork: boolean;
  hasFailed: boolean;
  /** The agent had not answered when the transcript ended. */
  isOpen: boolean;
}

export interface Transcript {
  path: string;
  format: Format;
}

export interface ReadOptions {
  /** Reading stops as soon as the transcript turns out to be from elsewhere. */
  isOurs(cwd: string): boolean;
  keepsSteps?(start: string): boolean;
  onTurn(turn: Turn): void;
}

export interface ReadResult {
  cwd?: string;
  records: number;
  skipped: number;
}

interface Conversation {
  turn?: Turn;
  instructions?: string;
  /** It is one of this product's own model calls. */
  isOurCall?: boolean;
}

export async function readTurns({ path, format }: Transcript, options: ReadOptions): Promise<ReadResult> {
  const reader = format.createReader();
  const conversations = new Map<string, Conversation>();
  const counts = { records: 0, skipped: 0 };
  let line = 0;

  function endTurn({ turn, isOurCall }: Conversation): void {
    if (turn && !isOurCall && (turn.hasWork || turn.signals.size > 0)) options.onTurn(turn);
  }

  function take(step: Step): void {
    const conversation = conversations.get(step.conversation) ?? {};
    conversations.set(step.conversation, conversation);
    if (step.kind === "start") {
      endTurn(conversation);
      conversations.delete(step.conversation);
    } else if (step.kind === "instructions") {
      conversation.instructions = step.text;
      if (conversation.turn && !conversation.turn.hasWork) conversation.turn.instructions = step.text;
    } else {
      if (step.kind === "prompt") {
        if (conversation.turn) conversation.turn.isOpen = false;
        endTurn(conversation);
        conversation.turn = startTurn(step, conversation, line);
      }
      const { turn } = conversation;
      if (!turn) return;
      if (step.kind === "agent" && !turn.previous && !turn.hasWork)
        conversation.isOurCall ||= OUR_OWN_REPLY.test(step.text.slice(0, 20_000));
      extendTurn(turn, step);
      if (options.keepsSteps?.(turn.start)) turn.steps.push(step);
    }
  }

  function stepsOn(bytes: Buffer | undefined): Step[] | undefined {
    if (!bytes || reader.skips?.(bytes.toString("latin1", 0, HEAD_BYTES))) return undefined;
    let record: unknown;
    try {
      record = JSON.parse(bytes.toString().trim());
    } catch {
      return undefined;
    }
    return reader.read(fields(record));
  }

  const isElsewhere = (): boolean => reader.cwd !== undefined && !options.isOurs(reader.cwd);
  let isChecked = false;
  await forEachLine(path, (bytes) => {
    line++;
    if (bytes && bytes.length < 4 && !bytes.toString().trim()) return true;
    const steps = stepsOn(bytes);
    if (!isChecked && isElsewhere()) return false;
    isChecked = reader.cwd !== undefined;
    counts[steps ? "records" : "skipped"]++;
    steps?.forEach(take);
    return true;
  });
  if (!isElsewhere()) {
    reader.finish?.().forEach(take);
    conversations.forEach(endTurn);
  }
  return { cwd: reader.cwd, ...counts };
}

function startTurn(
  step: Extract<Step, { kind: "prompt" }>,
  { turn: last, instructions }: Conversation,
  line: number,
): Turn {
  // A prompt that got no answer, such as a slash command, is not what the next one replies to.
  const previous = last?.hasWork ? last : last?.previous;
  if (previous) previous.previous = undefined;
  const start = digest(step.id);
  const signals = new Set<Signal>(previous && step.speaker !== "command" ? ["follow-up"] : []);
  return {
    start,
    id: start,
    conversation: digest(step.conversation),
    line,
    signals,
    steps: [],
    instructions,
    previous,
    hasWork: false,
    hasFailed: false,
    isOpen: true,
  };
}

function extendTurn(turn: Turn, { kind, at, text }: Step): void {
  turn.at = at ?? turn.at;
  turn.hasWork ||= kind === "agent" || kind === "action";
  turn.hasFailed ||= kind === "error";
  turn.isOpen = !["agent", "interruption", "feedback", "rating"].includes(kind);
  if (kind === "success" && turn.hasFailed) turn.signals.add("recovery");
  if (kind === "refusal" || (kind === "interruption" && turn.hasWork)) turn.signals.add(kind);
  if (kind === "aside") turn.signals.add("follow-up");
  if (kind === "feedback" || kind === "rating") {
    turn.signals.add("feedback");
    turn.id = digest(turn.id, text);
  }
}
