// A harness run's private git repository, with one commit for each edit.
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { clearPath, putFile } from "../../sandbox/copies";
import { plainGit } from "../../sandbox/templates";
import { type HarnessRun } from "../../engine/harness/loop";
import { isShared, ourPartOf } from "../../engine/harness/shared-files";
import { redactSecrets } from "../../secrets/redact";
import { keepNewestBeside, prepareToWrite, stateFolder } from "../../store/state-folder";

const REPOSITORIES_KEPT = 20;

/** Made afresh on a resume, which replays every edit. */
export async function privateRepository(root: string, runId: string): Promise<HarnessRun["commit"]> {
  const folder = join(stateFolder(root), "harness", runId);
  await prepareToWrite(root, folder);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  await keepNewestBeside(folder, REPOSITORIES_KEPT);
  // Bare, or the editor would show it as one of the workspace's repositories.
  await plainGit(folder, "init", "--quiet", "--bare", "--template=");
  const tree = join(folder, "files");
  await mkdir(tree);
  const inTree = (...args: string[]): Promise<string> => plainGit(tree, "--git-dir=..", "--work-tree=.", ...args);
  const written = new Set<string>();
  return async (message, files) => {
    for (const path of Object.keys(files)) written.add(path);
    for (const path of written) {
      const text = files[path];
      await (text === undefined
        ? clearPath(tree, path)
        : putFile(tree, path, redactSecrets(isShared(path) ? ourPartOf(path, text) : text)));
    }
    await inTree("add", "--all", "--force");
    await inTree("commit", "--quiet", "--allow-empty", "--message", redactSecrets(message));
  };
}
