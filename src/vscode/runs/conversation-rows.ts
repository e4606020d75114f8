// The rows of a plan that only a run on conversations has.
import * as vscode from "vscode";
import { leaveOut, type Plan, type Project, type RunRequest, type Source } from "../../app";
import { plural } from "../../protocol/format";
import { shortPath } from "../workspace/paths";

export interface Row extends vscode.QuickPickItem {
  /** Changes the request. A row without it starts the run. */
  adjust?: () => unknown;
}

async function chooseSources({ root }: Project, sources: Source[]): Promise<void> {
  const items = sources.map((source) => ({
    label: source.agent,
    description: `${shortPath(source.folder)} · ${plural(source.conversations, "conversation")}`,
    picked: !source.isLeftOut,
    source,
  }));
  const options = {
    title: "ACE: Agents and Folders",
    placeHolder: "Uncheck any to leave out",
    canPickMany: true,
  } as const;
  const kept = await vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });
  if (kept)
    await leaveOut(
      root,
      items.map((item) => ({ ...item.source, isLeftOut: !kept.includes(item) })),
    );
}

async function askCap({ settings }: RunRequest): Promise<void> {
  const validateInput = (value: string): string | undefined =>
    /^[1-9]\d{0,5}$/.test(value) ? undefined : "Give a whole number of 1 or more.";
  const cap = await vscode.window.showInputBox({
    prompt: "In how many turns may this run look at what the agent did?",
    value: String(settings.maxEpisodes),
    validateInput,
  });
  if (cap) settings.maxEpisodes = Number(cap);
}

export function conversationRows({ sources = [], wasReadBefore }: Plan, request: RunRequest, project: Project): Row[] {
  const { source, settings } = request;
  const included = sources.filter(({ isLeftOut }) => !isLeftOut);
  const agents = [...new Set(included.map(({ agent }) => agent))].join(", ");
  const rows: (Row | false | undefined)[] = [
    sources.length > 0 && {
      label: `$(folder-library) ${agents ? `${agents} in ${plural(new Set(included.map(({ folder }) => folder)).size, source.log ? "file" : "folder")}` : "Agents and folders"}`,
      description:
        included.length < sources.length ? `${sources.length - included.length} left out` : "or leave some out",
      adjust: () => chooseSources(project, sources),
    },
    wasReadBefore && {
      label: source.again ? "$(history) Read only what is new" : "$(history) Read everything again",
      description: source.again ? undefined : "say with a better model",
      adjust: () => (source.again = source.again ? undefined : "yes"),
    },
    { label: `$(dashboard) Turns opened in full: up to ${settings.maxEpisodes}`, adjust: () => askCap(request) },
  ];
  return rows.filter((row): row is Row => Boolean(row));
}
