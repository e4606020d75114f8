// The user's own list items and paragraphs. They are only ever read.
import { fenceAt } from "./fences";
import { isBlank, splitLines } from "./lines";
import { HEADING } from "./syntax";
import type { Playbook } from "./types";

const ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s+/;
/** It makes a heading of the paragraph above. */
const UNDERLINE = /^ {0,3}(?:=+|-{2,})\s*$/;
const NOT_A_RULE = /^\s*(?:\||[-=*_]{3,}\s*$|@\S+\s*$)/;

export interface OwnRule {
  text: string;
  line: number;
  lastLine: number;
}

export function ownRules({ text, region }: Playbook): OwnRule[] {
  const lines = splitLines(text, region);
  const endOf = (from: number, closing: RegExp): number => {
    const last = lines.findIndex((line, index) => index >= from && closing.test(line.text));
    return last === -1 ? from : last;
  };
  const rules: OwnRule[] = [];
  let open: OwnRule | undefined;
  for (let index = lines[0]?.text === "---" ? endOf(1, /^---\s*$/) + 1 : 0; index < lines.length; index++) {
    const line = lines[index]!;
    const skipTo = /^\s*<!--/.test(line.text) ? endOf(index, /-->/) : fenceAt(lines, index)?.last;
    if (open && UNDERLINE.test(line.text) && !ITEM.test(lines[open.line]!.text)) {
      rules.pop();
      open = undefined;
    } else if (skipTo !== undefined || isBlank(line) || HEADING.test(line.text) || NOT_A_RULE.test(line.text)) {
      index = skipTo ?? index;
      open = undefined;
    } else if (open && !ITEM.test(line.text)) {
      open.text += ` ${line.text.trim()}`;
      open.lastLine = index;
    } else {
      open = { text: line.text.replace(ITEM, "").trim(), line: index, lastLine: index };
      rules.push(open);
    }
  }
  return rules;
}

/** The rule itself, and each of its sentences. */
export const statementsOf = ({ text }: OwnRule): string[] => [text, ...text.split(/(?<=[.!])\s+|(?<=。)/)];
