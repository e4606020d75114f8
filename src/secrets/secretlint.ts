// Drives secretlint's rules without its core, which is asynchronous and obeys `secretlint-disable` in the text.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./values";

interface Scanner {
  file(source: { content: string }): void;
}

/** The first reads files and the second reads comments. The rest need more than one word, and have wider rules here. */
const UNUSED = /-rule-(?:gcp|filter-comments|aws|basicauth|database-connection-string|privatekey)$/;

let reported: Span[] = [];
let scanners: Scanner[] | undefined;

function createScanners(): Scanner[] {
  const context = {
    createTranslator: () => () => "",
    report: ({ range: [start, end] }: { range: [number, number] }) => reported.push({ start, end }),
  };
  return rules.filter(({ meta }) => !UNUSED.test(meta.id)).map((rule) => rule.create(context as never, {}) as Scanner);
}

export function secretlintTokens(content: string): Span[] {
  reported = [];
  for (const scanner of (scanners ??= createScanners())) scanner.file({ content });
  return reported;
}
