// Counters beside each bullet's id.
import * as vscode from "vscode";
import { countsOf, ignoredRules, verdictsOf, type ProjectState } from "../../app";
import { netScore } from "../../playbook/measure";
import { describeIgnored, fallsShort, predictionLabel, proofLabel } from "../../protocol/rule-wording";
import type { Sessions } from "../workspace/sessions";
import { debounced, throttled } from "../workspace/timing";

/** Lines drawn beyond the screen, so that scrolling does not show bare ones. */
const MARGIN_LINES = 100;
const LONG_FILE_LINES = 2000;

function counterType(colour: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    after: { color: new vscode.ThemeColor(colour), fontWeight: "bold", margin: "0 0 0 1ch" },
  });
}

const WARNING = "editorWarning.foreground";
const VERDICT_COLOURS = {
  helps: "ace.helpfulForeground",
  hurts: "ace.harmfulForeground",
  inconclusive: "descriptionForeground",
};

/** What is shown at the ends of lines. */
function remarksOn(
  projectState: ProjectState,
  isDrawn: (line: number) => boolean,
): { line: number; text: string; colour: string }[] {
  const measured = projectState.playbook.bullets
    .filter(({ line }) => isDrawn(line))
    .flatMap((bullet) => {
      const { proof, prediction } = verdictsOf(projectState, bullet);
      return [
        proof && {
          line: bullet.line,
          text: proofLabel(proof),
          colour: VERDICT_COLOURS[proof.stale ? "inconclusive" : proof.verdict],
        },
        prediction && {
          line: bullet.line,
          text: predictionLabel(prediction),
          colour: fallsShort(prediction) ? WARNING : "descriptionForeground",
        },
      ].filter((remark) => remark !== undefined);
    });
  return [
    ...measured,
    ...ignoredRules(projectState).map((rule) => ({
      line: rule.lastLine,
      text: describeIgnored(rule),
      colour: WARNING,
    })),
  ];
}

export function registerDecorations(sessions: Sessions): vscode.Disposable {
  const bySign = new Map([
    [1, counterType("ace.helpfulForeground")],
    [0, counterType("descriptionForeground")],
    [-1, counterType("ace.harmfulForeground")],
  ]);
  const dimmed = vscode.window.createTextEditorDecorationType({
    opacity: "0.6",
    // Word wrap does not count the counters drawn beside the id, so the raw ones shrink to make room for them.
    textDecoration: "none; font-size: 0.68em",
    letterSpacing: "0",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });

  const remark = vscode.window.createTextEditorDecorationType({ after: { fontStyle: "italic", margin: "0 0 0 2ch" } });

  function draw(editor: vscode.TextEditor): void {
    const projectState = sessions.stateOf(editor.document);
    const isNearScreen = (line: number): boolean =>
      editor.visibleRanges.some(
        ({ start, end }) => line >= start.line - MARGIN_LINES && line <= end.line + MARGIN_LINES,
      );
    const drawn = (projectState?.playbook.bullets ?? [])
      .filter(({ line }) => isNearScreen(line))
      .map((bullet) => {
        const { line, start, idStart, id, contentStart } = bullet;
        const idEnd = idStart - start + id.length + 2;
        const counts = countsOf(bullet, projectState!);
        return {
          sign: Math.sign(netScore(counts)),
          range: new vscode.Range(line, idStart - start, line, idEnd),
          renderOptions: { after: { contentText: `▲${counts.helpful} ▼${counts.harmful}` } },
          raw: new vscode.Range(line, Math.min(idEnd + 1, contentStart - start), line, contentStart - start),
        };
      });
    const remarks = (projectState ? remarksOn(projectState, isNearScreen) : []).map(({ line, text, colour }) => {
      // Word wrap would push a remark off the screen, so it takes the blank line below where there is one.
      const isBelow = line + 1 < editor.document.lineCount && editor.document.lineAt(line + 1).isEmptyOrWhitespace;
      const { end } = editor.document.lineAt(isBelow ? line + 1 : line).range;
      const after = { contentText: isBelow ? `↑ ${text}` : text, color: new vscode.ThemeColor(colour) };
      return { range: new vscode.Range(end, end), renderOptions: { after } };
    });
    editor.setDecorations(remark, remarks);
    for (const [sign, type] of bySign)
      editor.setDecorations(
        type,
        drawn.filter((item) => item.sign === sign),
      );
    editor.setDecorations(
      dimmed,
      drawn.map(({ raw }) => raw),
    );
  }

  const decorated = new WeakSet<vscode.TextEditor>();
  function drawAll(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (sessions.ownerOf(editor.document)) decorated.add(editor);
      if (decorated.has(editor)) draw(editor);
    }
  }
  // VS Code moves decorations along with the text, so a long file need not be read again until typing pauses.
  const [redraw, redrawAfterTyping] = [throttled(40, drawAll), debounced(300, drawAll)];
  const redrawFor = (document: vscode.TextDocument): unknown => sessions.ownerOf(document) && redraw.request();
  const onEdit = (document: vscode.TextDocument): unknown =>
    document.lineCount > LONG_FILE_LINES
      ? sessions.ownerOf(document) && redrawAfterTyping.request()
      : redrawFor(document);

  return vscode.Disposable.from(
    ...bySign.values(),
    dimmed,
    remark,
    redraw,
    redrawAfterTyping,
    sessions.onDidChange(redraw.request),
    vscode.window.onDidChangeVisibleTextEditors(redraw.request),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => redrawFor(textEditor.document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onEdit(document)),
  );
}
