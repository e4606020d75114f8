// The name under which each instruction file's state is kept. A file that is renamed keeps its first one.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../base/json";
import { ignoreMissing } from "../base/text-file";
import { stateFolder, writeStateFile } from "./state-folder";

const Names = z.record(z.string(), z.string());

const pathOf = (root: string): string => join(stateFolder(root), "files.json");

export async function readStateNames(root: string): Promise<Map<string, string>> {
  const text = await readFile(pathOf(root), "utf8").catch(ignoreMissing);
  return new Map(Object.entries(Names.safeParse(parseJson(text ?? "")).data ?? {}));
}

export async function keepStateName(root: string, fileName: string, stateName: string): Promise<void> {
  const names = await readStateNames(root);
  if (names.get(fileName) !== stateName)
    await writeStateFile(root, pathOf(root), JSON.stringify(Object.fromEntries(names.set(fileName, stateName))));
}
