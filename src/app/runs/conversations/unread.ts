// What the front ends ask about conversations before any run.
import type { Project } from "../../project/project";
import { countUnread, findConversations, type Selection } from "./find";
import { overviewOf, type Overview } from "./overview";
import { readThemes } from "./themes";

/** Undefined where the selection has no source at all. */
export async function unreadConversations(project: Project, selection?: Selection): Promise<number | undefined> {
  const found = await findConversations(project.root, selection);
  return found.sources.length > 0 ? countUnread(found, (await readThemes(project)).read) : undefined;
}

export async function conversationOverview(project: Project, selection: Selection): Promise<Overview> {
  const { read, quoted } = await readThemes(project);
  return overviewOf(await findConversations(project.root, selection, [...quoted.values()]), read);
}
