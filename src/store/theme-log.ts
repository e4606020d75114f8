// What has been read of a history, and the themes found in it. Only runs need these, so they are kept beside the ledger.
import { appendFile } from "node:fs/promises";
import * as z from "zod/mini";
import type { ThemeChange } from "../engine/from-conversations/ports";
import { THEME_KINDS, type Theme } from "../engine/from-conversations/themes";
import { createPacer } from "../base/pacing";
import { readJsonLines } from "../base/json-lines";
import { Quote } from "./records";
import { prepareToWrite, themesPath, toStateJson } from "./state-folder";

const text = z.string();
const MARKS_PER_LINE = 2000;

const Quoted = z.object({ id: text, agent: text, folder: text });

/** A conversation that a theme quotes, and where it was held. */
export type Quoted = z.output<typeof Quoted>;

type LogEntry = ThemeChange & { quoted?: Quoted[] };

// Later releases must read whatever this accepts.
const Line = z.object({
  read: z.optional(z.array(text)),
  unread: z.optional(z.array(text)),
  quoted: z.optional(z.array(Quoted)),
  joined: z.optional(z.array(text)),
  themes: z.optional(
    z.array(
      z.object({
        key: text,
        kind: z.enum(THEME_KINDS),
        lesson: text,
        stage: z.enum(["loose", "open", "curated"]),
        citations: z
          .array(
            z.object({ source: text, label: text, context: text, quote: Quote, needsContext: z.optional(z.boolean()) }),
          )
          .check(z.minLength(1)),
      }),
    ),
  ),
});

export interface ThemeLog {
  read: Set<string>;
  quoted: Map<string, Quoted>;
  /** A theme that another has taken in is undefined. */
  themes: Map<string, Theme | undefined>;
}

export function applyChange(
  log: ThemeLog,
  { read = [], unread = [], themes = [], joined = [], quoted = [] }: LogEntry,
): void {
  for (const mark of unread) log.read.delete(mark);
  for (const mark of read) log.read.add(mark);
  for (const theme of themes) log.themes.set(theme.key, theme);
  for (const conversation of quoted) log.quoted.set(conversation.id, conversation);
  for (const key of joined) log.themes.set(key, undefined);
}

/** A line that cannot be read only costs a second reading, so it is passed over. */
export async function replayThemeLog(root: string, fileName: string, log: ThemeLog): Promise<void> {
  for await (const line of readJsonLines(themesPath(root, fileName))) applyChange(log, Line.safeParse(line).data ?? {});
}

/** The themes go first, so that a crash cannot leave a message marked as read without them. */
export async function appendToThemeLog(root: string, fileName: string, change: LogEntry): Promise<void> {
  const { read = [], unread = [], themes = [], joined = [], quoted = [] } = change;
  if (read.length + unread.length + themes.length + joined.length === 0) return;
  const pace = createPacer();
  const written: string[] = [];
  for (const theme of themes) {
    written.push(toStateJson(theme));
    await pace();
  }
  const lines = [
    `{"themes":[${written.join(",")}],"joined":${JSON.stringify(joined)},"quoted":${JSON.stringify(quoted)}}`,
  ];
  for (const [name, marks] of Object.entries({ unread, read })) {
    for (let start = 0; start < marks.length; start += MARKS_PER_LINE)
      lines.push(JSON.stringify({ [name]: marks.slice(start, start + MARKS_PER_LINE) }));
  }
  const path = themesPath(root, fileName);
  await prepareToWrite(root, path);
  // The first line end closes a line that a crash cut short.
  await appendFile(path, `\n${lines.join("\n")}\n`);
}
