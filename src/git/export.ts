import { mkdir } from "node:fs/promises";
import { git } from "./git";

/** Writes the workspace's files as they were at a commit into `folder`. The user's index and history are not involved. */
export async function exportCommit(root: string, commit: string, folder: string, only?: string[]): Promise<void> {
  const [top, prefix] = (await git(root, ["rev-parse", "--show-toplevel", "--show-prefix"])).split("\n") as [
    string,
    string,
  ];
  const env = { GIT_INDEX_FILE: `${folder}.index` };
  await mkdir(folder, { recursive: true });
  await git(
    top,
    [
      "-c",
      "core.sparseCheckout=false",
      "-c",
      "core.splitIndex=false",
      "read-tree",
      "--end-of-options",
      `${commit}:${prefix}`,
    ],
    { env },
  );
  const input = await git(top, ["ls-files", "-z", "--", ...(only ?? [])], { env });
  await git(top, ["checkout-index", "--force", "-z", "--stdin", `--prefix=${folder}/`], { env, input });
}
