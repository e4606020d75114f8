import { open } from "node:fs/promises";
import { parseJson } from "./json";
import { ignoreMissing } from "./text-file";

/** Only lines that hold one of `containing` are parsed. A missing file, and a line that cannot be read, give nothing. */
export async function* readJsonLines(path: string, containing = [""]): AsyncGenerator<unknown> {
  const file = await open(path).catch(ignoreMissing);
  for await (const line of file?.readLines() ?? []) {
    const value = containing.some((part) => line.includes(part)) && parseJson(line);
    if (value) yield value;
  }
}
