import * as vscode from "vscode";
import { describeBullet, ignoredRules, type BulletFacts, type ProjectState } from "../../app";
import { clip } from "../../engine/roles/blocks";
import type { PlacedBullet } from "../../playbook/types";
import { grouped, plural } from "../../protocol/format";
import {
  describeIgnored,
  describePrediction,
  describeProof,
  doubtAbout,
  SPEAKER_NAMES,
} from "../../protocol/rule-wording";
import type { IgnoredRule, QuoteView } from "../../protocol/views";
import { appendPlain, commandLink } from "./markdown";
import { logged } from "../workspace/log";
import type { Sessions } from "../workspace/sessions";

const ACTIONS = {
  "ace.voteHelpful": "$(thumbsup) Helpful",
  "ace.voteHarmful": "$(thumbsdown) Harmful",
  "ace.prove": "$(beaker) Prove",
  "ace.showBulletHistory": "$(history) History",
  "ace.copyEvidence": "$(copy) Copy Evidence",
  "ace.retire": "$(archive) Retire",
};
const COMMANDS = [...Object.keys(ACTIONS), "ace.openExcerpt", "ace.promote"];
const QUOTES_SHOWN = 3;

export function bulletOn({ playbook }: ProjectState, line: number): PlacedBullet | undefined {
  const bullet = playbook.bullets.findLast((bullet) => bullet.line <= line);
  return bullet && line < bullet.line + playbook.text.slice(bullet.start, bullet.end).split("\n").length
    ? bullet
    : undefined;
}

export function registerHover(sessions: Sessions): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    // By path: VS Code gives instruction files several different languages.
    { scheme: "file" },
    {
      provideHover: logged("Showing a hover", (document: vscode.TextDocument, { line }: vscode.Position) => {
        const session = sessions.ownerOf(document);
        const projectState = session?.stateOf(document);
        if (!session || !projectState) return undefined;
        const folder = session.folder.uri.toString();
        const bullet = bulletOn(projectState, line);
        const facts = bullet && describeBullet(projectState, bullet);
        const ignored = ignoredRules(projectState).find(
          (rule) => rule.line === bullet?.line || (rule.line <= line && line <= rule.lastLine),
        );
        const parts = [
          facts && summary(facts),
          facts?.proof && appendPlain(block("$(beaker) **Proof:** "), describeProof(facts.proof)),
          facts?.prediction && appendPlain(block("$(target) "), describePrediction(facts.prediction)),
          facts && history(facts, folder),
          ignored && ignoring(ignored, folder),
          facts && vscode.workspace.isTrusted ? actions({ folder, key: facts.key }) : undefined,
        ].filter((part) => part !== undefined);
        return parts.length > 0 ? new vscode.Hover(parts, document.lineAt(line).range) : undefined;
      }),
    },
  );
}

function block(markdown: string): vscode.MarkdownString {
  return Object.assign(new vscode.MarkdownString(markdown, true), { isTrusted: { enabledCommands: COMMANDS } });
}

function summary({
  id,
  content,
  helpful,
  harmful,
  rank,
  total,
  tokens,
  unsavedVotes,
}: BulletFacts): vscode.MarkdownString {
  const unsaved = unsavedVotes > 0 ? ` (${grouped(unsavedVotes)} not yet saved)` : "";
  const counts = `${helpful} helpful · ${harmful} harmful${unsaved} · rank ${grouped(rank)} of ${grouped(total)}`;
  return appendPlain(block(`**${id}** · ${counts} · ${plural(tokens, "token")}\n\n`), clip(content, 500));
}

function appendQuote(
  markdown: vscode.MarkdownString,
  { speaker, text, label, episode }: QuoteView,
  folder: string,
): void {
  appendPlain(markdown.appendMarkdown("\n\n"), `${SPEAKER_NAMES[speaker]}: “${clip(text, 200)}” (${label})`);
  markdown.appendMarkdown(commandLink("Open", "ace.openExcerpt", { folder, episode, quote: text }));
}

function history({ origin, since }: BulletFacts, folder: string): vscode.MarkdownString {
  const markdown = appendPlain(
    block(`$(${origin.learned ? "mortar-board" : "edit"}) `),
    `${origin.summary} ${since ?? ""}`,
  );
  if (origin.lesson) appendPlain(markdown.appendMarkdown("\n\n"), clip(origin.lesson, 300));
  if (origin.quote) appendQuote(markdown, origin.quote, folder);
  return markdown;
}

function ignoring(rule: IgnoredRule, folder: string): vscode.MarkdownString {
  const markdown = block(`$(warning) This rule was **${describeIgnored(rule)}**. ${doubtAbout(rule) ?? ""}`);
  for (const quote of rule.quotes.slice(0, QUOTES_SHOWN)) appendQuote(markdown, quote, folder);
  return markdown.appendMarkdown(
    `\n\n${commandLink("$(tools) Promote to a hook or a skill", "ace.promote", { line: rule.line })}`,
  );
}

function actions(link: { folder: string; key: string }): vscode.MarkdownString {
  return block(
    Object.entries(ACTIONS)
      .map(([command, label]) => commandLink(label, command, link))
      .join(" &emsp; "),
  );
}
