// What every transcript format is read into.

export type Step = { conversation: string; at?: string } & (
  | /** Starts a turn. `id` must be the same in every copy of the conversation. */
    { kind: "prompt"; id: string; text: string; speaker: "user" | "stranger" | "command" }
    /** `aside` is what the user typed while the agent worked; a `refusal` may have words too. */
  | { kind: "aside" | "refusal" | "agent" | "action" | "error" | "feedback" | "rating" | "instructions"; text: string }
  /** `start` says that the conversation is about to be told again from its beginning. */
  | { kind: "success" | "interruption" | "start"; text?: undefined }
);

export interface Reader {
  /** True for a line that is not worth parsing, judged by its first bytes. */
  skips?(head: string): boolean;
  /** Undefined for a record that the reader has no use for. */
  read(record: Fields): Step[] | undefined;
  /** Steps that are known only once the whole file has been read. */
  finish?(): Step[];
  /** Where the conversation took place, once a record has said so. */
  cwd?: string;
}

export interface Format {
  name: string;
  /** Its conversations are with strangers. */
  isPublic?: boolean;
  createReader(): Reader;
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

/** Seconds, milliseconds or a date. */
export function timeOf(value: unknown): string | undefined {
  const time = typeof value === "number" ? new Date(value < 1e11 ? value * 1000 : value) : new Date(string(value));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

/** What a tool call acted on, without what it wrote. */
export function describeCall(name: string, input: unknown): string {
  const { command, cmd, file_path, path, pattern, url, query, description } = fields(input);
  const subject = [command, cmd, file_path, pattern, path, url, query, description].find(
    (value) => value !== undefined,
  );
  return `${name} ${Array.isArray(subject) ? subject.join(" ") : string(subject)}`.trim();
}
