import { applyChange } from "../../src/playbook/edit";
import { parsePlaybook } from "../../src/playbook/parse";
import { STANDARD_SECTIONS } from "../../src/playbook/sections";
import { formatId } from "../../src/playbook/syntax";
import { chance } from "../simulator/world";

const WORDS_PER_BULLET = 18;

/** Made-up words, a few common and most rare, as in real text. */
const wordAt = (...place: number[]): string =>
  Math.floor(5000 ** chance(...place) * 7919)
    .toString(36)
    .replace(/\d/g, "e");

export function fileWithBullets(count: number): string {
  const add = Array.from({ length: count }, (_, index) => {
    const { title, prefix } = STANDARD_SECTIONS[index % STANDARD_SECTIONS.length]!;
    const content = `${Array.from({ length: WORDS_PER_BULLET }, (_, word) => wordAt(index, word)).join(" ")}.`;
    return { id: formatId(prefix, index + 1), section: title, helpful: index % 9, harmful: index % 2, content };
  });
  return applyChange(parsePlaybook("# Help desk\n\nYou route customer tickets to the queue that handles them.\n"), {
    add,
  });
}
