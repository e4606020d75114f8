// Folding and outline entries for the playbook.
import * as vscode from "vscode";
import { countsOf } from "../../app";
import type { Span } from "../../playbook/types";
import { logged } from "../workspace/log";
import type { Sessions } from "../workspace/sessions";

const DOCUMENTS = { scheme: "file", pattern: "**/*.{md,MD,mdc,markdown,txt}" };
const NAME_CHARS = 80;
/** VS Code asks again after each edit. Past this many bullets, only sections are listed. */
const MAX_OUTLINED = 1000;

export function registerOutline(sessions: Sessions): vscode.Disposable {
  const rangeOf = (document: vscode.TextDocument, { start, end }: Span): vscode.Range =>
    new vscode.Range(document.positionAt(start), document.positionAt(end));

  function provideFoldingRanges(document: vscode.TextDocument): vscode.FoldingRange[] | undefined {
    const playbook = sessions.stateOf(document)?.playbook;
    if (!playbook?.region) return undefined;
    const { region, sections, bullets } = playbook;
    const whole = new vscode.FoldingRange(
      Math.max(0, region.line - 1),
      document.positionAt(region.end).line,
      vscode.FoldingRangeKind.Region,
    );
    const parts = [...sections, ...bullets.filter(({ content }) => content.includes("\n"))].map(
      (part) => new vscode.FoldingRange(part.line, document.positionAt(part.end).line),
    );
    return region.kind === "bare" ? parts : [whole, ...parts];
  }

  function provideDocumentSymbols(document: vscode.TextDocument): vscode.DocumentSymbol[] | undefined {
    const projectState = sessions.stateOf(document);
    if (!projectState?.playbook.region) return undefined;
    const symbol = (name: string, detail: string, kind: vscode.SymbolKind, span: Span): vscode.DocumentSymbol => {
      const range = rangeOf(document, span);
      return new vscode.DocumentSymbol(name, detail, kind, range, range);
    };
    const { sections, bullets } = projectState.playbook;
    const top = sections.map((section) => symbol(section.title, "", vscode.SymbolKind.Namespace, section));
    const loose: vscode.DocumentSymbol[] = [];
    for (const bullet of bullets.length <= MAX_OUTLINED ? bullets : []) {
      const { helpful, harmful } = countsOf(bullet, projectState);
      const parent = top[sections.findLastIndex(({ line }) => line < bullet.line)];
      (parent?.children ?? loose).push(
        symbol(
          bullet.content.slice(0, NAME_CHARS) || bullet.id,
          `${bullet.id} ▲${helpful} ▼${harmful}`,
          vscode.SymbolKind.Key,
          bullet,
        ),
      );
    }
    return [...loose, ...top];
  }

  return vscode.Disposable.from(
    vscode.languages.registerFoldingRangeProvider(DOCUMENTS, {
      provideFoldingRanges: logged("Folding", provideFoldingRanges),
    }),
    vscode.languages.registerDocumentSymbolProvider(
      DOCUMENTS,
      { provideDocumentSymbols: logged("Outlining", provideDocumentSymbols) },
      { label: "ACE Playbook" },
    ),
  );
}
