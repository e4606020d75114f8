import type * as vscode from "vscode";

/** Shows text exactly as typed. `appendText` alone decodes entities, links URLs and stops lines from wrapping. */
export function appendPlain(markdown: vscode.MarkdownString, text: string): vscode.MarkdownString {
  for (const word of text.trim().split(/\s+/)) {
    for (const [index, part] of word.split(/([&<:@.|$])/).entries()) {
      if (index % 2 === 0) markdown.appendText(part);
      else markdown.appendMarkdown(`&#${part.charCodeAt(0)};`);
    }
    markdown.appendMarkdown(" ");
  }
  return markdown;
}

/** `label` is our own Markdown. */
export function commandLink(label: string, command: string, argument: unknown): string {
  const query = encodeURIComponent(JSON.stringify([argument])).replace(
    /[()]/g,
    (char) => `%${char.charCodeAt(0).toString(16)}`,
  );
  return `[${label}](command:${command}?${query} "${label.replace(/\$\([\w-]+\) /, "")}")`;
}

/** Notifications turn `[text](target)` into links, commands included. */
export const withoutLinks = (message: string): string => message.replaceAll("](", "]\u200B(");

/** Quick picks and the status bar turn `$(name)` into icons. */
export const withoutIcons = (text: string): string => text.replaceAll("$(", "\\$(");
