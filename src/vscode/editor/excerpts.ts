import { basename } from "node:path";
import type { Project } from "../../app";
import { exists } from "../../git/files";
import { excerptPath } from "../../store/state-folder";
import { MAX_INSTRUCTION_MB, readText } from "../../base/text-file";
import { showText } from "./text-viewer";

export async function openExcerpt(
  { root }: Project,
  { episode, quote }: { episode: string; quote: string },
): Promise<void> {
  const path = excerptPath(root, basename(episode));
  const text = (await exists(path))
    ? await readText(path, MAX_INSTRUCTION_MB)
    : `Only the quote is still kept here.\n\n${quote}\n`;
  await showText("Excerpt", text, quote);
}
