import * as vscode from "vscode";
import { describeBullet, type BulletFacts } from "../app/bullet-facts";
import { clip } from "../engine/roles/blocks";
import { grouped, plural } from "../protocol/format";
import { appendPlain, commandLink } from "./markdown";
import type { Sessions } from "./sessions";

/** How a hover's link names a bullet. */
export interface BulletLink {
  folder: string;
  key: string;
}

const COMMANDS = ["ace.voteHelpful", "ace.voteHarmful"];

export function registerHover(sessions: Sessions): vscode.Disposable {
  return vscode.languages.registerHoverProvider(
    // By path: VS Code gives instruction files several different languages.
    { scheme: "file" },
    {
      provideHover(document, { line }) {
        const session = sessions.ownerOf(document);
        const review = session?.reviewOf(document);
        const bullet = review?.playbook.bullets.findLast((bullet) => bullet.line <= line);
        const lastLine = bullet
          ? bullet.line + review!.playbook.text.slice(bullet.start, bullet.end).split("\n").length - 1
          : -1;
        if (!session || !review || !bullet || line > lastLine) return undefined;
        const facts = describeBullet(review, bullet);
        return new vscode.Hover(
          render(facts, { folder: session.folder.uri.toString(), key: facts.key }),
          document.lineAt(line).range,
        );
      },
    },
  );
}

function render(facts: BulletFacts, link: BulletLink): vscode.MarkdownString[] {
  const { id, content, helpful, harmful, rank, total, tokens, unsavedVotes, origin } = facts;
  const block = (markdown = ""): vscode.MarkdownString => new vscode.MarkdownString(markdown, true);
  const unsaved = unsavedVotes > 0 ? ` (${grouped(unsavedVotes)} not yet saved)` : "";
  const summary = block(
    `**${id}** · ${helpful} helpful · ${harmful} harmful${unsaved} · rank ${grouped(rank)} of ${grouped(total)} · ${plural(tokens, "token")}\n\n`,
  );
  appendPlain(summary, clip(content, 500));

  const history = appendPlain(block(`$(${origin.learned ? "mortar-board" : "edit"}) `), origin.summary);
  if (origin.lesson) appendPlain(history.appendMarkdown("\n\n"), clip(origin.lesson, 300));

  const votes = block(
    [
      commandLink("$(thumbsup) Helpful", "ace.voteHelpful", link),
      commandLink("$(thumbsdown) Harmful", "ace.voteHarmful", link),
    ].join(" &emsp; "),
  );
  votes.isTrusted = { enabledCommands: COMMANDS };
  return vscode.workspace.isTrusted ? [summary, history, votes] : [summary, history];
}
