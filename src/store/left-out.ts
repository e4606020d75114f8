// The sources of conversations that the user has left out. Both front ends obey this list.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { UserError } from "../engine/errors";
import { parseJson } from "../engine/json";
import { stateFolder, writeStateFile } from "./state-folder";
import { ignoreMissing } from "./text-file";

const Sources = z.array(z.object({ agent: z.string(), folder: z.string() }));

export type SourceName = z.output<typeof Sources>[number];

const pathIn = (root: string): string => join(stateFolder(root), "left-out.json");

export async function readLeftOut(root: string): Promise<SourceName[]> {
  const { data } = Sources.safeParse(parseJson((await readFile(pathIn(root), "utf8").catch(ignoreMissing)) ?? "[]"));
  // Going on without the list would send what the user held back.
  if (!data) throw new UserError(`${pathIn(root)} is damaged. Delete it, and choose again what to leave out.`);
  return data;
}

export const writeLeftOut = (root: string, sources: SourceName[]): Promise<void> =>
  writeStateFile(root, pathIn(root), JSON.stringify(Sources.parse(sources)));
