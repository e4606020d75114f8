// The themes and read marks of one instruction file, as all worktrees of the repository know them.
import type { ThemeStore } from "../../../engine/from-conversations/ports";
import type { Theme } from "../../../engine/from-conversations/themes";
import { workspaceRoots } from "../../../repo/worktrees";
import type { LedgerState } from "../../../store/ledger-state";
import { appendToThemeLog, applyChange, replayThemeLog, type ThemeLog } from "../../../store/theme-log";
import { chatLog } from "../../../transcripts/chat-log";
import type { Project } from "../../project";
import type { Found } from "./find";

/** The lessons that the first release left in the ledger without curating them. */
function themesIn({ lessons }: LedgerState): Theme[] {
  return [...lessons].flatMap(([key, { evidence }]): Theme[] => {
    const { source, label, quote, insight: lesson } = evidence;
    return quote
      ? [{ key, kind: "correction", lesson, stage: "open", citations: [{ source, label, quote, context: "" }] }]
      : [];
  });
}

export async function readThemes({ root, file, ledger }: Project): Promise<ThemeLog> {
  const log: ThemeLog = { read: new Set(), themes: new Map() };
  applyChange(log, { themes: themesIn(await ledger.read()) });
  // The workspace's own log comes last, and so has the last word.
  for (const checkout of (await workspaceRoots(root)).reverse()) await replayThemeLog(checkout, file.name, log);
  return log;
}

/** A run sees only the themes whose quotes the user has agreed to send in it. */
export function themeStore(project: Project, log: ThemeLog, { isLog, withheld }: Found): ThemeStore {
  const isAgreed = ({ citations }: Theme): boolean =>
    citations.every(({ source, label }) => label.startsWith(chatLog.name) === isLog && !withheld.has(source));
  return {
    themes: () => [...log.themes.values()].filter((theme) => theme !== undefined).filter(isAgreed),
    save: (change) =>
      project.transact(async () => {
        await appendToThemeLog(project.root, project.file.name, change);
        applyChange(log, change);
      }),
  };
}
