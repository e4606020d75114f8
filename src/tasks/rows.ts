// Task files as rows of named values.
import { parse as parseCsv } from "csv-parse/sync";
import { isPair, isScalar, parseAllDocuments, visit } from "yaml";
import { messageOf, UserError } from "../base/errors";
import { fieldOf } from "./fields";

export interface Row {
  /** Where a person finds it, such as "line 3". */
  place: string;
  values: unknown;
}

const DELIMITERS = [",", ";", "\t", "|"];
const ROWS_ABOVE_HEADER = 20;

export function readRows(text: string, extension: string): Row[] {
  if (extension === ".csv" || extension === ".tsv") return csvRows(text);
  return extension === ".yaml" || extension === ".yml" ? yamlRows(text) : jsonRows(text);
}

/** A list of tasks, an object around such a list, or one task. */
function listedRows(document: unknown): Row[] {
  const isWrapper = document && typeof document === "object" && !Object.keys(document).some(isQuestionField);
  const lists = isWrapper && !Array.isArray(document) ? Object.values(document).filter(Array.isArray) : [];
  const items: unknown[] = lists.length === 1 ? lists[0]! : [document].flat();
  return items.map((values, index) => ({ place: `task ${index + 1}`, values })).filter(({ values }) => values != null);
}

/** People mix up the .json and .jsonl endings, so the content decides. */
function jsonRows(text: string): Row[] {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ number: index + 1, line: line.trim() }))
    .filter(({ line }) => line && !/^(?:#|\/\/)/.test(line));
  const isOnePerLine =
    lines.length > 1 &&
    /^\{\s*"/.test(lines[0]!.line) &&
    lines[1]!.line.startsWith("{") &&
    !lines[0]!.line.endsWith("[");
  if (!isOnePerLine)
    return lines.length === 0 ? [] : listedRows(parseJson(text.replace(/^[ \t]*(?:#|\/\/).*/gm, ""), "The file"));
  return lines.map(({ number, line }) => ({
    place: `line ${number}`,
    values: parseJson(line.replace(/,$/, ""), `Line ${number}`),
  }));
}

function parseJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${subject} is not valid JSON: ${messageOf(error).replace(/\s+/g, " ")}`);
  }
}

const namesField = (key: unknown): boolean => isScalar(key) && fieldOf(String(key.value)) !== undefined;

function yamlRows(text: string): Row[] {
  const documents = parseAllDocuments(text.replace(/\r(?!\n)/g, "\n"), { merge: true }).map((document) => {
    if (document.errors[0]) throw new UserError(`The file is not valid YAML: ${document.errors[0].message}`);
    // A target of 1.10 or 007 means what was typed.
    visit(document, {
      Pair(_, { key, value }, path) {
        const isInsideField = path.some((node) => isPair(node) && namesField(node.key));
        if (namesField(key) && !isInsideField && isScalar(value) && typeof value.value === "number")
          value.value = value.source;
      },
    });
    return document.toJS() as unknown;
  });
  return listedRows(documents.length === 1 ? documents[0] : documents);
}

const isQuestionField = (name: string): boolean => fieldOf(name) === "question" || fieldOf(name) === "context";

function csvRecords(text: string, delimiter: string, to?: number): { record: string[]; info: { lines: number } }[] {
  const options = {
    delimiter,
    to,
    info: true,
    trim: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
  };
  // With `info`, each record comes wrapped, which the library's types do not say.
  return parseCsv(text, {
    ...options,
    record_delimiter: ["\r\n", "\n", "\r"],
    skip_records_with_error: to !== undefined,
  }) as never;
}

/** The header is the row, under whichever delimiter, that names the most known fields. */
function findHeader(text: string): { delimiter: string; index: number } {
  const headers = DELIMITERS.flatMap((delimiter) =>
    csvRecords(text.slice(0, 20_000), delimiter, ROWS_ABOVE_HEADER).map(({ record }, index) => ({
      delimiter,
      index,
      known: record.some(isQuestionField) ? record.filter(fieldOf).length : 0,
    })),
  );
  const best = headers.sort((a, b) => b.known - a.known || a.index - b.index)[0];
  if (!best?.known) throw new UserError("No header row names a question, input, prompt or context column.");
  return best;
}

function csvRows(text: string): Row[] {
  const { delimiter, index } = findHeader(text);
  let records;
  try {
    records = csvRecords(text, delimiter).slice(index);
  } catch (error) {
    throw new UserError(`The file is not valid CSV: ${messageOf(error)}`);
  }
  const header = records.shift()!.record;
  const repeated = header.find((name, column) => fieldOf(name) && header.indexOf(name) !== column);
  if (repeated) throw new UserError(`Two columns are named "${repeated}".`);

  const isData = (record: string[]): boolean => record.some(Boolean) && record.join() !== header.join();
  return records
    .filter(({ record }) => isData(record))
    .map(({ record, info }) => {
      const place = `line ${info.lines}`;
      if (record.slice(header.length).some(Boolean)) {
        throw new UserError(
          `Line ${info.lines} has more cells than the header. Put quotes around a cell that holds "${delimiter}".`,
        );
      }
      // Semicolons come from locales that swap the comma and the point.
      const unclear = record.find(
        (cell, column) =>
          delimiter === ";" && fieldOf(header[column] ?? "") === "target" && /^-?[1-9]\d{0,2},\d{3}$/.test(cell),
      );
      if (unclear)
        throw new UserError(
          `On ${place}, "${unclear}" could be a decimal or a thousand. Write ${unclear.replace(",", ".")} or ${unclear.replace(",", "")}.`,
        );
      return { place, values: Object.fromEntries(header.map((name, column) => [name, record[column]])) };
    });
}
