// Copies of the playbook around each change. The user's own text is not copied.
import { UserError } from "../../base/errors";
import { parsePlaybook } from "../../playbook/parse";
import { redactSecrets } from "../../secrets/redact";
import { END_MARKER, START_MARKER } from "../../playbook/syntax";
import type { Playbook } from "../../playbook/types";
import { exists } from "../../git/files";
import { keepNewestBeside, versionPath, writeStateFile } from "../../store/state-folder";
import { MAX_INSTRUCTION_MB, readText } from "../../base/text-file";
import { fingerprint } from "../project/held-writes";

const VERSIONS_KEPT = 200;

export async function keepVersions(root: string, playbooks: Playbook[]): Promise<void> {
  for (const playbook of playbooks) {
    const { text, region } = playbook;
    const path = versionPath(root, fingerprint(playbook));
    if (await exists(path)) continue;
    await writeStateFile(root, path, region ? redactSecrets(text.slice(region.start, region.end)) : "");
    await keepNewestBeside(path, VERSIONS_KEPT);
  }
}

/** Today's file with the playbook of that version in it. */
export async function fileAtVersion(root: string, version: string, { text, region }: Playbook): Promise<Playbook> {
  const path = versionPath(root, version);
  if (!/^\w+$/.test(version) || !(await exists(path)))
    throw new UserError(`The version ${version} is not among the last ${VERSIONS_KEPT}.`);
  const old = await readText(path, MAX_INSTRUCTION_MB);
  return parsePlaybook(
    region
      ? text.slice(0, region.start) + old + text.slice(region.end)
      : `${text}\n${START_MARKER}\n${old}${END_MARKER}\n`,
  );
}
