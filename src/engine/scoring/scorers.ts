// Scoring an answer against its target, from 0 to 1.
import { isDeepStrictEqual } from "node:util";
import { parseJson } from "../../base/json";
import type { Scorer } from "./task";

export type LocalScorer = Exclude<Scorer, { type: "judge" | "check" }>;

const NUMBER = /(?:(?<![\p{L}\d])[-−][$€£¥]?)?(?:\d(?:[\d,.]*\d)?|\.\d+)(?:e[-+]?\d+)?/giu;
const ONLY_A_NUMBER = new RegExp(String.raw`^[+$€£¥\s]*${NUMBER.source}[%$€£¥\s]*$`, "iu");
const COMMAS_GROUP = /^\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/;
const COMMA_IS_DECIMAL = /^(?:\d+|\d{1,3}(?:\.\d{3})+),\d+$/;
/** Beyond this many digits, doubles confuse neighbouring numbers. */
const EXACT_DIGITS = 15;

/** The one number in a text. "42 or 43" has none. */
export function numberIn(text: string): number | undefined {
  const values = new Set((text.match(NUMBER) ?? []).map(toNumber));
  const [value] = values;
  return values.size === 1 && Number.isFinite(value) ? value : undefined;
}

function toNumber(written: string): number {
  const digits = written.replace(/^[-−$€£¥]+/, "");
  const sign = /^[-−]/.test(written) ? -1 : 1;
  if (COMMAS_GROUP.test(digits) && !digits.startsWith("0")) return sign * Number(digits.replaceAll(",", ""));
  if (COMMA_IS_DECIMAL.test(digits)) return sign * Number(digits.replaceAll(".", "").replace(",", "."));
  return sign * Number(digits);
}

const isNumeric = (text: string): boolean =>
  ONLY_A_NUMBER.test(text) && numberIn(text) !== undefined && !new RegExp(`^\\D*\\d{${EXACT_DIGITS + 1}}`).test(text);

export const defaultScorer = (target: string): LocalScorer =>
  isNumeric(target) ? { type: "number", tolerance: 0 } : { type: "text" };

function normalise(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  return (
    plain
      .replace(/[.。]$/, "")
      .replace(/^(\*\*|["'`])(.+)\1$/, "$2")
      .replace(/[.。]$/, "") || plain
  );
}

const jsonIn = (text: string): unknown => parseJson(text.trim().replace(/^```(?:json)?|```$/g, ""));

export const isJson = (text: string): boolean => jsonIn(text) !== undefined;

function itemsOf(text: string): string[] {
  const list = jsonIn(text);
  if (!Array.isArray(list)) return text.trim().split(/\s*[,;\n，、]\s*/);
  return list.map((item) => (typeof item === "string" ? item : JSON.stringify(item)));
}

export function scoreAnswer(scorer: LocalScorer, answer: string, target: string): number {
  switch (scorer.type) {
    case "number": {
      const [given, wanted] = [numberIn(answer) ?? NaN, numberIn(target) ?? NaN];
      const roundingError = 4 * Number.EPSILON * Math.abs(wanted);
      return Number(Math.abs(given - wanted) <= scorer.tolerance + roundingError);
    }
    case "text":
      return Number(normalise(answer) === normalise(target));
    case "contains":
      return Number(normalise(answer).includes(normalise(target)));
    case "regex":
      return Number(new RegExp(target).test(answer.trim()));
    case "json":
      return Number(isDeepStrictEqual(jsonIn(answer), jsonIn(target)));
    case "list": {
      const [given, wanted] = [itemsOf(answer), itemsOf(target)];
      const right = wanted.filter((item, index) => scoreAnswer(defaultScorer(item), given[index] ?? "", item) === 1);
      const longer = Math.max(given.length, wanted.length);
      return longer === 0 ? 1 : right.length / longer;
    }
  }
}
