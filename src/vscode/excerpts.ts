import { basename } from "node:path";
import type { Project } from "../app/project";
import { excerptPath } from "../store/state-folder";
import { MAX_INSTRUCTION_MB, readText } from "../store/text-file";
import { showText } from "./text-viewer";

export async function openExcerpt(
  { root }: Project,
  { episode, quote }: { episode: string; quote: string },
): Promise<void> {
  await showText("Excerpt", await readText(excerptPath(root, basename(episode)), MAX_INSTRUCTION_MB), quote);
}
