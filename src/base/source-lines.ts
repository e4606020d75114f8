// The bundles are minified. Their maps lie beside them, and are read only when there is a stack trace to show.
import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapPayload } from "node:module";
import { basename, dirname, join } from "node:path";

/** A frame's place is a path, or in a webview a URL. */
const FRAME = /^(\s+at (?:[^(]*? \(|async )?).*[\\/]([^\\/]+)[\\/]dist[\\/]([\w-]+\.js):(\d+):(\d+)(?=\)?$)/gm;

function sourceLine(bundle: string, line: number, column: number): string | undefined {
  try {
    const map = new SourceMap(JSON.parse(readFileSync(join(__dirname, `${bundle}.map`), "utf8")) as SourceMapPayload);
    const entry = map.findEntry(line - 1, column - 1);
    if (!("originalSource" in entry)) return undefined;
    // The map has no lines for other packages.
    return entry.originalLine === 0 ? entry.originalSource : `${entry.originalSource}:${entry.originalLine + 1}`;
  } catch {
    // The frame as it is still says more than a second error would.
    return undefined;
  }
}

/** Names the source file and line of each frame that is in one of our bundles. */
export const withSourceLines = (stack: string): string =>
  stack.replace(FRAME, (frame, start: string, folder: string, bundle: string, line: string, column: string) => {
    const place = folder === basename(dirname(__dirname)) && sourceLine(bundle, Number(line), Number(column));
    return place ? start + place : frame;
  });
