// The themes and read marks of one instruction file, as all worktrees of the repository know them.
import type { ThemeStore } from "../../../engine/from-conversations/ports";
import type { Theme } from "../../../engine/from-conversations/themes";
import { workspaceRoots } from "../../../git/worktrees";
import type { LedgerState } from "../../../store/ledger-state";
import { appendToThemeLog, applyChange, replayThemeLog, type Quoted, type ThemeLog } from "../../../store/theme-log";
import { stateFolder } from "../../../store/state-folder";
import { plannedFor } from "../../project/planned-files";
import type { Project } from "../../project/project";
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

export async function readThemes(project: Project): Promise<ThemeLog> {
  const { root, stateName, ledger } = project;
  const log: ThemeLog = { read: new Set(), themes: new Map(), quoted: new Map() };
  const themes = themesIn(await ledger.read());
  const citations = themes.flatMap(({ citations }) => citations);
  applyChange(log, {
    themes,
    quoted: citations.map(({ source, label }) => ({ id: source, agent: label.split(",")[0]!, folder: root })),
  });
  for (const planned of await plannedFor(project)) await replayThemeLog(root, planned.file.name, log);
  // The workspace's own log comes last, and so has the last word.
  const checkouts = new Map((await workspaceRoots(root)).map((checkout) => [stateFolder(checkout), checkout]));
  for (const checkout of [...checkouts.values()].reverse()) await replayThemeLog(checkout, stateName, log);
  return log;
}

/** A run sees only the themes whose quotes the user has agreed to send in it. */
export function themeStore(project: Project, log: ThemeLog, { conversations, withheld }: Found): ThemeStore {
  const isAgreed = ({ citations }: Theme): boolean => citations.every(({ source }) => !withheld.has(source));
  const newlyQuoted = (themes: Theme[]): Quoted[] =>
    [...new Set(themes.flatMap(({ citations }) => citations.map(({ source }) => source)))]
      .flatMap((id) => (log.quoted.has(id) ? [] : (conversations.get(id)?.[0] ?? [])))
      .map(({ id, agent, folder }) => ({ id, agent, folder }));
  return {
    themes: () => [...log.themes.values()].filter((theme) => theme !== undefined).filter(isAgreed),
    save: (change) =>
      project.transact(async () => {
        const whole = { ...change, quoted: newlyQuoted(change.themes ?? []) };
        await appendToThemeLog(project.root, project.stateName, whole);
        applyChange(log, whole);
      }),
  };
}

/** Marks `marks` as unread with the first themes that are saved, so that a second reading which fails at once undoes nothing. */
export function rereading(store: ThemeStore, marks: string[], runMark: string): ThemeStore {
  let hasBegun = false;
  return {
    ...store,
    save(change) {
      if (hasBegun || !change.themes || !change.read) return store.save(change);
      hasBegun = true;
      return store.save({ ...change, unread: marks, read: [...change.read, runMark] });
    },
  };
}
