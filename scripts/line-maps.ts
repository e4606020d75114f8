// Source maps that are small enough to ship. A stack trace needs only our own lines, and the names of others' files.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { decode, encode } from "@jridgewell/sourcemap-codec";

function linesOnly({ sources, mappings }: { sources: string[]; mappings: string }): object {
  const names = sources.map((source) => source.replace(/^.*node_modules\/|^(?:\.\.\/)+/g, ""));
  const isOurs = sources.map((source) => !source.includes("node_modules/"));
  const thinned = decode(mappings).map((segments) =>
    segments
      .flatMap(([column, source, line = 0]): [number, number, number, number][] =>
        source === undefined ? [] : [[column, source, isOurs[source] ? line : 0, 0]],
      )
      .filter(([, source, line], index, all) => source !== all[index - 1]?.[1] || line !== all[index - 1]?.[2]),
  );
  return { version: 3, sources: names, names: [], mappings: encode(thinned) };
}

export async function thinSourceMaps(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((name) => name.endsWith(".map"))) {
    const map = JSON.parse(await readFile(join(folder, name), "utf8")) as Parameters<typeof linesOnly>[0];
    await writeFile(join(folder, name), JSON.stringify(linesOnly(map)));
  }
}
