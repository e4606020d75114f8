// Finding the state of an instruction file that has been renamed.
import { readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../../base/digest";
import { MAX_INSTRUCTION_MB, readText } from "../../base/text-file";
import { exists } from "../../git/files";
import { parsePlaybook } from "../../playbook/parse";
import { readStateNames } from "../../store/file-names";
import { ledgerPath } from "../../store/state-folder";

const BULLETS_SAMPLED = 20;

interface Named {
  path: string;
  name: string;
  aliases: string[];
}

const isSystemPrompt = (name: string): boolean => /system\.md$/i.test(name);

/** A file that is gone, or that now only leads to this one. */
const hasGivenWay = async (root: string, name: string, file: Named): Promise<boolean> =>
  file.aliases.includes(name) || (await realpath(join(root, name)).catch(() => file.path)) === file.path;

/** A rule's key holds the digest of its text. */
async function knowsBulletsOf(ledger: string, { path }: Named): Promise<boolean> {
  const { bullets } = parsePlaybook(await readText(path, MAX_INSTRUCTION_MB));
  const records = bullets.length > 0 ? await readFile(ledger, "utf8") : "";
  return bullets.slice(-BULLETS_SAMPLED).some(({ content }) => records.includes(digest(content)));
}

/** State stays under a file's first name, so branches from before and after a rename share it. */
export async function stateNameOf(root: string, file: Named, usualNames: string[]): Promise<string> {
  const known = await readStateNames(root);
  const kept = known.get(file.name) ?? ((await exists(ledgerPath(root, file.name))) ? file.name : undefined);
  if (kept === file.name) {
    // A new file under the old name is another file.
    for (const [name, stateName] of known)
      if (stateName === kept && name !== kept && !(await hasGivenWay(root, name, file))) return `${kept}/new`;
  }
  if (kept !== undefined) return kept;

  for (const name of new Set([...known.keys(), ...usualNames])) {
    const stateName = known.get(name) ?? name;
    const ledger = ledgerPath(root, stateName);
    if (!(await exists(ledger)) || !(await hasGivenWay(root, name, file))) continue;
    const isSameRole =
      usualNames.includes(name) && usualNames.includes(file.name) && isSystemPrompt(name) === isSystemPrompt(file.name);
    if (file.aliases.includes(name) || isSameRole || (await knowsBulletsOf(ledger, file))) return stateName;
  }
  return file.name;
}
