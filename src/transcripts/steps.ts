// What every transcript format is read into.

/** What the agent had loaded. A partial record names only files that it came upon while it worked. */
export interface Instructions {
  kind: "instructions";
  text: string;
  isPartial?: boolean;
}

export type TranscriptStep = {
  conversation: string;
  at?: string;
  /** What the step responds to: a question, a slash command, or the call whose result it is. */
  about?: string;
  /** Ties a result to its action, since calls can run side by side. */
  call?: string;
} & (
  | /** Starts a turn. `key` must be the same in every copy of the conversation. */
    { kind: "prompt"; key: string; text: string; speaker: "user" | "stranger" | "machine" }
    /** What the user typed while the agent worked. A queued one may be recorded again on delivery. */
  | { kind: "aside"; text: string; isQueued?: boolean }
  /** A `refusal` may have words too. */
  | { kind: "refusal" | "answer" | "feedback" | "rating"; text: string }
  | { kind: "agent" | "action" | "error"; text: string }
  | Instructions
  /** `start` says that the conversation is about to be told again from its beginning. */
  | { kind: "success" | "interruption" | "start"; text?: undefined }
);

/** What a transcript says of where it was made. All but `cwd` serve to recognise a folder that is gone. */
export interface Whereabouts {
  cwd?: string;
  remote?: string;
  /** In order of first appearance. */
  branches: Set<string>;
  commits: Set<string>;
  /** The files that the agent opened. */
  paths: Set<string>;
}

export const noWhereabouts = (): Whereabouts => ({ branches: new Set(), commits: new Set(), paths: new Set() });

export interface Reader {
  /** True for a line that is not worth parsing, judged by its first bytes. */
  skips?(head: string): boolean;
  /** Undefined for a record that the reader has no use for. */
  read(record: Fields): TranscriptStep[] | undefined;
  /** Steps that are known only once the whole file has been read. */
  finish?(): TranscriptStep[];
  /** Filled in as records tell. */
  whereabouts: Whereabouts;
  /** Its "user" is another agent. */
  isSubagent?: boolean;
  /** It was started with no terminal, by a script or by a program that a person types into. */
  isHeadless?: boolean;
  /** What the reader met and could not read, in words. */
  problem?(): string | undefined;
}

export interface Format {
  /** Such as "Claude Code". */
  name: string;
  /** Its conversations are with strangers. */
  isPublic?: boolean;
  /** Whether this agent is sure to load the instruction file of that name. */
  loads?(name: string): boolean;
  createReader(): Reader;
}

export interface Transcript {
  path: string;
  format: Format;
  /** The folders of the window that it was made in, for a format whose records name none. */
  folders?: string[];
}

// Transcript formats are unstable, so every field is taken as unknown.
export type Fields = Partial<Record<string, unknown>>;

export const fields = (value: unknown): Fields => (value && typeof value === "object" ? value : {});
export const string = (value: unknown): string => (typeof value === "string" ? value : "");
export const list = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fields) : []);

/** A string, or a list of parts with a `text` each. */
export const textOf = (content: unknown): string =>
  string(content) ||
  list(content)
    .flatMap(({ text }) => string(text) || [])
    .join("\n");

const ISO_TIME = /^\d{4}-[01]\d-[0-3]\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

/** Seconds, milliseconds or a date. */
export function timeOf(value: unknown): string | undefined {
  // Agents write this very form, on every record.
  if (typeof value === "string" && ISO_TIME.test(value)) return value;
  const time = typeof value === "number" ? new Date(value < 1e11 ? value * 1000 : value) : new Date(string(value));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

export const pathIn = (input: unknown): string => string(fields(input).file_path) || string(fields(input).filePath);

/** What a tool call acted on, without what it wrote. */
export function describeCall(name: string, input: unknown): string {
  const { command, cmd, path, pattern, url, query, skill, description } = fields(input);
  const subject = [command, cmd, pathIn(input), pattern, path, url, query, skill, description].find(Boolean);
  return `${name} ${Array.isArray(subject) ? subject.join(" ") : string(subject)}`.trim();
}
